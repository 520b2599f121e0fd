package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tidemark.Invalidation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A loader's exception can be an answer about the data, and goes out of date like a value. */
class FailureTest extends WithoutRedis {
  @Test
  void notFoundFromBeforeAnInvalidationIsNotSharedWithALaterReader() throws Exception {
    var cache = cache().build();
    Gate gate = new Gate();
    var first =
        call(
            () ->
                cache.get(
                    1,
                    (key, load) -> {
                      gate.pass();
                      throw new NoSuchElementException();
                    }));
    gate.awaitArrival();
    invalidateTag("never named by the loader");
    var second = call(() -> cache.get(1, counting())).untilWaiting();
    gate.open();

    assertThat(first.failure()).isInstanceOf(NoSuchElementException.class);
    assertThat(second.result()).isEqualTo(1);
  }

  @Test
  void pageThatCaughtAFailureOrAMissDependsOnThatKey() {
    var parts = cache("parts").build();
    var pages = cache("pages").build();
    Loader<Integer, Integer, RuntimeException> missing =
        (key, load) -> {
          load.tag("part");
          throw new NoSuchElementException();
        };
    pages.get(1, (key, load) -> catchThrowable(() -> parts.get(1, missing)) != null ? 404 : 200);
    pages.get(2, (key, load) -> parts.getIfPresent(2) == null ? 404 : 200);
    assertThat(pages.getIfPresent(1)).isEqualTo(404);
    assertThat(pages.getIfPresent(2)).isEqualTo(404);

    invalidateTag("part");
    invalidate(Invalidation.builder().key("parts", 2));

    assertThat(pages.getIfPresent(1)).isNull();
    assertThat(pages.getIfPresent(2)).isNull();
  }

  @Test
  void pageThatCaughtAFailureFromUncommittedDataIsNotCached() {
    var parts = cache("parts").build();
    var pages = cache("pages").build();
    pages.get(
        1,
        (key, load) -> {
          try (TransactionScope scope = tidemark.openTransactionScope()) {
            scope.markWritten();
            return catchThrowable(() -> parts.get(1, failing(new NoSuchElementException()))) != null
                ? 404
                : 200;
          }
        });

    assertThat(pages.getIfPresent(1)).isNull();
  }

  @Test
  void neitherOneFailingKeyNorBadDataOpensTheBreaker() {
    var cache = cache().build();
    for (int i = 0; i < 50; i++) {
      assertThatThrownBy(() -> cache.get(-1, failing(new IOException())))
          .isInstanceOf(IOException.class);
    }
    for (int key : keys(50)) {
      assertThatThrownBy(() -> cache.get(key, failing(new SQLException("bad id", "22P02"))))
          .isInstanceOf(SQLException.class);
    }
    assertThat(cache.get(1, counting())).isEqualTo(1);
  }

  @Test
  void asynchronousFailureIsNeverLostToARetry() {
    var cache = cache().build();
    for (int key : keys(2000)) {
      var read =
          cache.getAsync(
              key,
              (id, load) -> {
                loads.incrementAndGet();
                return CompletableFuture.supplyAsync(
                    () -> {
                      throw new NoSuchElementException();
                    });
              });
      assertThatThrownBy(read::join).hasCauseInstanceOf(NoSuchElementException.class);
    }
    assertThat(loads).hasValue(2000);
  }
}
