package io.tidemark.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.AnyText;
import io.tidemark.Invalidation;
import io.tidemark.Target;
import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class EventCodecTest {
  @Property(seed = "1", tries = 500)
  void everyEventRoundTripsAndMatchesTheSchema(@ForAll("events") Invalidation event) {
    byte[] value = EventCodec.encode(event);
    DecodedEvent decoded = EventCodec.decode(value);

    assertThat(decoded.problems()).isEmpty();
    assertThat(decoded.targets()).containsExactlyInAnyOrderElementsOf(event.targets());
    assertThat(decoded.id()).isEqualTo(event.id());
    assertThat(decoded.source()).isEqualTo(event.source());
    assertThat(decoded.reason()).isEqualTo(event.reason());
    assertThat(EventSchemaTest.isCanonical(new String(value, UTF_8))).isTrue();
  }

  @Property(seed = "2", tries = 100)
  void aRecordCutShortIsAProblemAndInventsNoTarget(@ForAll("events") Invalidation event) {
    byte[] value = EventCodec.encode(event);
    for (int length = 0; length < value.length; length++) {
      DecodedEvent decoded = EventCodec.decode(Arrays.copyOf(value, length));

      assertThat(decoded.problems()).isNotEmpty();
      assertThat(decoded.targets()).isSubsetOf(event.targets());
    }
  }

  @Property(seed = "3", tries = 2_000)
  void aDamagedRecordIsReadOrExplained(
      @ForAll("events") Invalidation event, @ForAll @IntRange int position, @ForAll byte damage) {
    byte[] value = EventCodec.encode(event);
    value[position % value.length] = damage;

    assertReadOrExplained(value);
  }

  @Property(seed = "4", tries = 2_000)
  void anyBytesAreReadOrExplained(@ForAll byte[] value) {
    assertReadOrExplained(value);
  }

  @Property(seed = "5", tries = 5_000)
  void anyRunOfTokensIsReadOrExplained(@ForAll("tokens") String json) {
    assertReadOrExplained(json.getBytes(UTF_8));
  }

  @Property(seed = "6", tries = 500)
  void anExactDoubleNamesTheSameKeyAsItsInteger(
      @ForAll @LongRange(min = 1 - (1L << 53), max = (1L << 53) - 1) long key) {
    String json = "{\"cache\":\"p\",\"key\":" + (double) key + "}";

    assertThat(EventCodec.decode(json.getBytes(UTF_8)).targets())
        .containsExactly(new Target.Key("p", Long.toString(key)));
  }

  private static void assertReadOrExplained(byte[] value) {
    DecodedEvent decoded = EventCodec.decode(value);

    assertThat(decoded.targets().size() + decoded.problems().size()).isPositive();
    assertThat(decoded.problems())
        .hasSizeLessThanOrEqualTo(Findings.MAX_PROBLEMS + 1)
        .allSatisfy(problem -> assertThat(problem).matches("[^\\x00-\\x1F]{1,1000}"));
    assertThat(EventCodec.decode(value)).isEqualTo(decoded);
  }

  @Provide
  Arbitrary<Invalidation> events() {
    Arbitrary<String> label = AnyText.names().injectNull(0.3);
    return Combinators.combine(
            AnyText.targets().list().ofMinSize(1).ofMaxSize(6), label, label, label)
        .as(
            (targets, id, source, reason) -> {
              Invalidation.Builder builder = Invalidation.builder();
              targets.forEach(builder::target);
              return builder.id(id).source(source).reason(reason).build();
            });
  }

  @Provide
  Arbitrary<String> tokens() {
    return Arbitraries.of(
            "{'tags': {'keys': {'cache': ,'key': ,'id': { } [ ] , 'a' 1 1.5 null".split(" ", -1))
        .list()
        .ofMaxSize(12)
        .map(tokens -> String.join("", tokens));
  }
}
