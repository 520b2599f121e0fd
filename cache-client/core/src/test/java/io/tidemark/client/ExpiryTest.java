package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryTest extends WithoutRedis {
  private final Queue<Runnable> background = new ConcurrentLinkedQueue<>();

  @Test
  void valueLivesForItsTtl() {
    var cache = cache().build();
    cache.get(1, counting());
    advanceSeconds(59);
    assertThat(cache.get(1, counting())).isEqualTo(1);
    advanceSeconds(1);
    assertThat(cache.getIfPresent(1)).isNull();
    assertThat(cache.get(1, counting())).isEqualTo(2);
  }

  @Test
  void defaultJitterSpreadsExpiryOverTheLastFifthOfTheTtl() {
    var cache = tidemark.cache("jittered", Integer.class, Integer.class).ttl(MINUTE).build();
    keys(1000).forEach(key -> cache.get(key, counting()));
    LongSupplier alive =
        () -> keys(1000).stream().filter(k -> cache.getIfPresent(k) != null).count();

    advance(Duration.ofMillis(47_900));
    assertThat(alive.getAsLong()).isEqualTo(1000);
    advance(Duration.ofMillis(6_100));
    assertThat(alive.getAsLong()).isBetween(350L, 650L);
    advanceSeconds(6);
    assertThat(alive.getAsLong()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 600})
  void loaderSetsItsOwnTtl(int seconds) {
    var cache = cache().build();
    cache.get(1, living(seconds));
    advanceSeconds(seconds - 1);
    assertThat(cache.getIfPresent(1)).isEqualTo(1);
    advanceSeconds(1);
    assertThat(cache.getIfPresent(1)).isNull();
  }

  @Test
  void valueWithNoTtlIsReturnedAndNotCached() {
    var cache = cache().build();
    assertThat(cache.get(1, living(0))).isEqualTo(1);
    assertThat(cache.get(1, living(0))).isEqualTo(2);
  }

  @Test
  void localTtlShortensACopyAndNeverLengthensIt() {
    var cache = cache().localTtl(Duration.ofSeconds(10)).build();
    cache.get(1, counting());
    cache.get(2, living(5));
    advanceSeconds(5);
    assertThat(cache.getIfPresent(1)).isEqualTo(1);
    assertThat(cache.getIfPresent(2)).isNull();
    advanceSeconds(5);
    assertThat(cache.getIfPresent(1)).isNull();
  }

  @Test
  void absenceIsCachedBrieflyAndWithItsTags() {
    var cache = cache().build();
    Loader<Integer, Integer, RuntimeException> nothing =
        (key, load) -> {
          load.tag("row:" + key);
          return null;
        };
    assertThat(cache.get(1, nothing)).isNull();
    assertThat(cache.get(2, nothing)).isNull();
    advanceSeconds(29);
    invalidateTag("row:2");

    assertThat(cache.get(1, counting())).isNull();
    assertThat(cache.get(2, counting())).isEqualTo(1);
    advanceSeconds(1);
    assertThat(cache.get(1, counting())).isEqualTo(2);
  }

  @Test
  void oneReaderRefreshesEarlyWhileTheOthersAreServed() throws Exception {
    var cache = cache().earlyRefresh(true).build();
    cache.get(1, taking(5));
    advanceSeconds(25);
    keys(1000).forEach(read -> assertThat(cache.get(1, counting())).isEqualTo(1));

    advanceSeconds(34);
    Gate gate = new Gate();
    var refresher = call(() -> readUntilChanged(cache, counting(gate)));
    gate.awaitArrival();
    keys(1000).forEach(read -> assertThat(cache.get(1, counting())).isEqualTo(1));
    gate.open();

    assertThat(refresher.result()).isEqualTo(2);
    assertThat(loads).hasValue(2);
    assertThat(incidents("refresh")).isEqualTo(1);
  }

  @Test
  void earlyRefreshIsOnByDefault() throws Exception {
    var cache = tidemark.cache("plain", Integer.class, Integer.class).ttl(MINUTE).jitter(0).build();
    cache.get(1, taking(5));
    advanceSeconds(59);
    assertThat(readUntilChanged(cache, counting())).isEqualTo(2);
  }

  @Test
  void failedEarlyRefreshLeavesTheValue() throws Exception {
    var cache = dueForRefresh();
    assertThat(cache.get(1, failing(new IOException()))).isEqualTo(1);
    assertThat(incidents("refresh")).isEqualTo(1);
  }

  @Test
  void interruptOfAnEarlyRefreshIsNotSwallowed() {
    var cache = dueForRefresh();
    var interrupt = new InterruptedException();
    assertThatThrownBy(() -> cache.get(1, failing(interrupt))).isSameAs(interrupt);
  }

  @Test
  void earlyRefreshOfAPageRefreshesThePartThatItExpiresWith() throws Exception {
    var parts = cache("parts").build();
    var pages = cache("pages").earlyRefresh(true).ttl(Duration.ofHours(1)).build();
    Loader<Integer, Integer, RuntimeException> page = (key, load) -> parts.get(key, taking(5));
    pages.get(1, page);
    advanceSeconds(59);

    assertThat(readUntilChanged(pages, page)).isEqualTo(2);
    advanceSeconds(30);
    assertThat(pages.getIfPresent(1)).isEqualTo(2);
  }

  @Test
  void expiredValueIsServedWhileOneRefreshRuns() {
    var cache = revalidating();
    cache.get(1, counting());
    advanceSeconds(61);
    keys(10).forEach(read -> assertThat(cache.get(1, counting())).isEqualTo(1));
    runBackground();

    assertThat(cache.get(1, counting())).isEqualTo(2);
    assertThat(loads).hasValue(2);
    advanceSeconds(120);
    assertThat(cache.get(1, counting())).as("past the window").isEqualTo(3);
  }

  @Test
  void invalidatedValueIsNotServedWhileRevalidating() {
    var cache = revalidating();
    cache.get(1, counting("tag"));
    advanceSeconds(61);
    invalidateTag("tag");
    assertThat(cache.get(1, counting("tag"))).isEqualTo(2);
  }

  @Test
  void readerWithNoValueDoesNotWaitForAQueuedRefresh() {
    var cache = revalidating();
    cache.get(1, counting("tag"));
    advanceSeconds(61);
    cache.get(1, counting("tag"));
    invalidateTag("tag");

    assertThat(cache.get(1, counting("tag"))).isEqualTo(2);
    runBackground();
    assertThat(loads).hasValue(2);
  }

  @Test
  void refreshThatItsExecutorRejectsLeavesTheValue() {
    Executor full =
        task -> {
          throw new RejectedExecutionException();
        };
    var cache = cache().staleWhileRevalidate(MINUTE).refreshOn(full).build();
    cache.get(1, counting());
    advanceSeconds(61);
    assertThat(cache.get(1, counting())).isEqualTo(1);
    advanceSeconds(60);
    assertThat(cache.get(1, counting())).isEqualTo(2);
  }

  @Test
  void expiredValueStandsInForAFailureWithinItsWindow() throws Exception {
    var cache = cache().staleIfError(MINUTE).build();
    var down = new IOException();
    cache.get(1, counting());
    cache.get(2, counting());
    advanceSeconds(61);

    assertThat(cache.get(1, failing(down))).isEqualTo(1);
    assertThat(cache.get(2, counting())).as("with the source up").isEqualTo(3);
    advanceSeconds(59);
    assertThatThrownBy(() -> cache.get(1, failing(down))).isSameAs(down);
  }

  @Test
  void valueInvalidatedDuringTheFailingLoadDoesNotStandIn() {
    var cache = cache().staleIfError(MINUTE).build();
    cache.get(1, counting("tag"));
    advanceSeconds(61);
    Loader<Integer, Integer, IOException> overtaken =
        (key, load) -> {
          invalidateTag("tag");
          throw new IOException();
        };
    assertThatThrownBy(() -> cache.get(1, overtaken)).isInstanceOf(IOException.class);
  }

  /** So close to expiry, after so slow a load, that the next read is all but certain to refresh. */
  private TaggedCache<Integer, Integer> dueForRefresh() {
    var cache = cache().earlyRefresh(true).build();
    cache.get(1, taking(3600));
    advance(MINUTE.minusNanos(1000));
    return cache;
  }

  private TaggedCache<Integer, Integer> revalidating() {
    return cache().staleWhileRevalidate(MINUTE).refreshOn(background::add).build();
  }

  private void runBackground() {
    while (!background.isEmpty()) {
      background.remove().run();
    }
  }

  private static int readUntilChanged(
      TaggedCache<Integer, Integer> cache, Loader<Integer, Integer, ?> loader) throws Exception {
    int value = 1;
    for (int read = 0; read < 1000 && value == 1; read++) {
      value = cache.get(1, loader);
    }
    return value;
  }

  private Loader<Integer, Integer, RuntimeException> living(int seconds) {
    return (key, load) -> {
      load.ttl(Duration.ofSeconds(seconds));
      return loads.incrementAndGet();
    };
  }

  private Loader<Integer, Integer, RuntimeException> taking(int seconds) {
    return (key, load) -> {
      advanceSeconds(seconds);
      return loads.incrementAndGet();
    };
  }
}
