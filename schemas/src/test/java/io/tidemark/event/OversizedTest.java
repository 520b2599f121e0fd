package io.tidemark.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.AnyText;
import io.tidemark.Invalidation;
import io.tidemark.Target;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class OversizedTest {
  @Property(seed = "1", tries = 200)
  void partsHaveExactlyTheTargetsWhileEachTargetFits(
      @ForAll("targets") List<Target> targets, @ForAll @IntRange(min = 200, max = 900) int limit) {
    Invalidation.Builder builder = Invalidation.builder().id("7").reason("\1".repeat(4096));
    targets.forEach(builder::target);
    Invalidation event = builder.build();

    assertThat(sent(EventCodec.encode(event), limit))
        .containsExactlyInAnyOrderElementsOf(event.targets());
  }

  @Test
  void aTargetThatCannotFitWidens() {
    String large = "x".repeat(500);

    assertThat(sent(EventCodec.encode(List.of(new Target.Key("p", large))), 100))
        .containsExactly(new Target.Cache("p"));
    assertThat(sent(EventCodec.encode(List.of(new Target.Tag(large))), 100))
        .containsExactly(new Target.Everything());
  }

  @Test
  void splittingEndsWhenNothingFitsOrThereIsNoTarget() {
    assertThat(sent(EventCodec.encode(List.of(new Target.Key("p", "1"))), 5)).isEmpty();
    assertThat(Oversized.split("nonsense".getBytes(UTF_8))).isEmpty();
  }

  private static List<Target> sent(byte[] value, int limit) {
    return value.length <= limit
        ? EventCodec.decode(value).targets()
        : Oversized.split(value).stream().flatMap(part -> sent(part, limit).stream()).toList();
  }

  @Provide
  Arbitrary<List<Target>> targets() {
    return AnyText.targets().list().ofMinSize(1).ofMaxSize(40);
  }
}
