package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.event.EventCodec;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvalidationTest {
  @Test
  void keepsEachTargetOnceInTheOrderGiven() {
    Invalidation event =
        Invalidation.builder()
            .cache("a")
            .tags("a", "b")
            .key("a", 42L)
            .key("a", "42")
            .tags(List.of("a"))
            .key("days", LocalDate.of(2024, 2, 29), LocalDate::toString)
            .build();

    assertThat(event.targets())
        .containsExactly(
            new Target.Cache("a"),
            new Target.Tag("a"),
            new Target.Tag("b"),
            new Target.Key("a", "42"),
            new Target.Key("days", "2024-02-29"));
  }

  @Test
  void cannotBeChangedOnceBuilt() {
    Invalidation.Builder builder = Invalidation.builder().tags("a");
    Invalidation event = builder.build();
    builder.tags("b");

    assertThat(event.withId("1").withSource("writer"))
        .isEqualTo(Invalidation.builder().tags("a").id("1").source("writer").build())
        .isNotEqualTo(event);
    assertThatThrownBy(() -> event.targets().clear())
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Test
  void anEmptyEventIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Invalidation.builder().tags(List.of()).reason("nothing").build())
        .withMessageContaining("at least one tag, key or cache");
  }

  @Test
  void aKeyWithoutAStandardTextIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Invalidation.builder().key("products", List.of(1, 2)).build())
        .withMessageContaining("needs a KeyCodec");
    assertThatNullPointerException()
        .isThrownBy(() -> Invalidation.builder().key("products", null).build())
        .withMessage("key is null");
  }

  @Test
  void badTargetsAreLeftOutOrWidenedAndTheFirstIsReported() {
    Invalidation event =
        Invalidation.builder()
            .tags("a", null, "b")
            .key("no codec", List.of(1))
            .key("half", "\uD83D")
            .key("null", null)
            .key("", 1)
            .cache("")
            .build();

    assertThat(event.targets())
        .containsExactly(
            new Target.Tag("a"),
            new Target.Tag("b"),
            new Target.Cache("no codec"),
            new Target.Cache("half"));
    assertThat(event.withId("1").mistake().orElseThrow()).endsWith("tag is null");
    assertThat(Invalidation.builder().tags("").everything().build().mistake()).isEmpty();
  }

  @Test
  void oneTargetTooManyIsRefused() {
    Invalidation.Builder builder = Invalidation.builder();
    IntStream.range(0, Invalidation.MAX_TARGETS).forEach(i -> builder.tags("product:" + i));

    assertThat(builder.build().targets()).hasSize(50_000);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.cache("one more").build())
        .withMessageContaining("50001 targets; the limit is 50000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "€", "😀", "\"", "\1"})
  void theLargestEventFitsADefaultKafkaRecord(String filler) {
    String padding = filler.repeat(40);
    int fits = 1;
    for (int step = 1 << 14; step > 0; step /= 2) {
      try {
        padded(fits + step, padding).build();
        fits += step;
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageContaining("bytes as JSON; the limit is 1000000");
      }
    }
    Invalidation.Builder largest = padded(fits, padding);
    assertThat(EventCodec.encode(largest.build()).length).isBetween(999_000, 1_000_050);

    largest
        .id("\1".repeat(Invalidation.MAX_ID_BYTES))
        .source("\1".repeat(Invalidation.MAX_SOURCE_BYTES))
        .reason("\1".repeat(Invalidation.MAX_REASON_BYTES));
    int roomForKafkasFraming = 1024;
    assertThat(EventCodec.encode(largest.build()).length)
        .isLessThan((1 << 20) - roomForKafkasFraming);
  }

  @Test
  void aLongLabelIsRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Invalidation.builder().tags("a").reason("é".repeat(2049)).build())
        .withMessageStartingWith("reason")
        .withMessageEndingWith("4098 bytes in UTF-8; the limit is 4096");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Invalidation.builder().tags("a").build().withId("x".repeat(257)))
        .withMessageStartingWith("id");
  }

  @Test
  void printsAsOneShortLine() {
    Invalidation event = Invalidation.builder().tags("a\nb", "c", "d").id("7").build();

    assertThat(event).hasToString("Invalidation of \"Tag[name=a\\nb]\" and 2 more, id \"7\"");
  }

  private static Invalidation.Builder padded(int count, String padding) {
    Invalidation.Builder builder = Invalidation.builder();
    for (int i = 0; i < count; i++) {
      builder.tags(padding + i).key("c", padding + i);
    }
    return builder;
  }
}
