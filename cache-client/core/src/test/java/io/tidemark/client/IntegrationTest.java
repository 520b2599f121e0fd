package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.Invalidation;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class IntegrationTest {
  private static final Invalidation KEY = Invalidation.builder().key("words", 1).build();

  private final Tidemark tidemark = Tidemark.builder().buildInMemory();
  private final Integration integration = new Integration(tidemark);
  private final TaggedCache<Integer, String> words =
      tidemark.cache("words", Integer.class, String.class).build();

  @AfterEach
  void close() {
    tidemark.close();
  }

  @Test
  void anInstanceInMemoryObeysItsOwnEvents() {
    words.get(1, (key, load) -> tagged(load, "old"));
    assertThat(words.getIfPresent(1)).isEqualTo("old");

    tidemark.await(
        tidemark.invalidate(Invalidation.builder().tags("tag").build()).join(), Duration.ZERO);

    assertThat(words.getIfPresent(1)).isNull();
    words.put(1, (key, load) -> "new");
    assertThat(words.getIfPresent(1)).isEqualTo("new");
  }

  @Test
  void aWriteThatWasOvertakenIsNotCached() {
    Load slow = integration.beginWrite(words, integration.now());
    put("newer", integration.beginWrite(words, integration.now()));
    assertThat(words.getIfPresent(1)).isEqualTo("newer");

    put("older", slow);

    assertThat(words.getIfPresent(1)).isNull();
  }

  @Test
  void aScopeCanBeginInThePast() {
    Integration.Moment began = integration.now();
    tidemark.invalidate(KEY).join();

    try (TransactionScope scope = integration.openTransactionScope(began)) {
      words.get(1, (key, load) -> "from the snapshot");
    }

    assertThat(words.getIfPresent(1)).isNull();
  }

  @Test
  void aValueThatIsNotCachedStillPassesOnItsTags() {
    Loader<Integer, String, RuntimeException> skipped =
        (key, load) -> {
          integration.skipCaching(load);
          return tagged(load, "part");
        };

    words.get(2, (key, load) -> words.get(1, skipped));

    assertThat(words.getIfPresent(1)).isNull();
    assertThat(words.getIfPresent(2)).isEqualTo("part");
    tidemark.invalidate(Invalidation.builder().tags("tag").build()).join();
    assertThat(words.getIfPresent(2)).isNull();
  }

  @Test
  void aRejectedValueIsNotOfferedToALoadOnceItIsInvalidated() {
    words.get(1, (key, load) -> "old");
    ReadOptions<String> invalidating =
        new ReadOptions<>(value -> tidemark.invalidate(KEY).isCancelled(), true);

    assertThat(
            integration.get(
                words,
                1,
                (key, load) -> "instead of " + integration.rejectedBy(load),
                invalidating))
        .isEqualTo("instead of null");
    assertThat(
            integration.get(
                words,
                1,
                (key, load) -> "" + integration.rejectedBy(load),
                new ReadOptions<>(value -> false, true)))
        .isEqualTo("instead of null");
  }

  private void put(String value, Load write) {
    var put = integration.prepare(words, 1, value, false, List.of(), write);
    integration.publish(KEY, List.of(put), Duration.ofSeconds(5)).join();
  }

  private static String tagged(Load load, String value) {
    load.tag("tag");
    return value;
  }
}
