package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.Invalidation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TargetsInMemoryTest {
  private final Tidemark tidemark = Tidemark.builder().buildInMemory();
  private final TaggedCache<Integer, String> words =
      tidemark.cache("words", Integer.class, String.class).build();

  @AfterEach
  void close() {
    tidemark.close();
  }

  @Test
  void everythingDropsWhatWasCachedAndNothingAfterIt() {
    words.get(1, (key, load) -> "old");

    tidemark.invalidate(Invalidation.builder().everything().build()).join();

    assertThat(words.get(1, (key, load) -> "new")).isEqualTo("new");
    assertThat(words.getIfPresent(1)).isEqualTo("new");
  }

  @Test
  void aBadTargetIsReportedAndCancelsNoOther() {
    words.get(1, (key, load) -> "old");

    var published =
        tidemark.invalidate(Invalidation.builder().tags("a", null).key("words", 1).build());

    assertThatThrownBy(published::join).hasMessageEndingWith("tag is null");
    assertThat(words.getIfPresent(1)).isNull();
  }
}
