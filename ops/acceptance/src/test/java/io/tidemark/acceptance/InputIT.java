package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.tidemark.Target;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Whatever text users choose, and however their producers spell an event. */
class InputIT extends OnBothTopologies {
  private static final List<String> AWKWARD =
      List.of(
          "a",
          "A",
          "a ",
          " a",
          "a:b",
          "1:a",
          "{a}",
          "}{",
          "{}",
          "a*",
          "[a]",
          "?",
          "\\",
          "\"",
          "'",
          "a\r\nb",
          "\0",
          "%s",
          "state",
          "pending",
          "i:t:a",
          "k:1:a:a",
          "}:l:x",
          "\u00e9",
          "e\u0301",
          "日本語",
          "\uD83D\uDE00",
          "\uFFFD",
          "x".repeat(200));

  @Test
  void anyTextWorksAsATagKeyOrCacheNameAndTouchesNoOther() {
    Tidemark writer = instance(region);
    for (Scope scope : Scope.values()) {
      for (String text : AWKWARD) {
        cacheFor(writer, scope, text)
            .get(
                keyFor(scope, text),
                (key, load) -> {
                  load.tag(marker + scope + text);
                  return text;
                });
      }
      // Every other one, so that each pair of neighbours is told apart.
      Tidemark reader = instance(region);
      for (int i = 0; i < AWKWARD.size(); i += 2) {
        String text = AWKWARD.get(i);
        applied(
            region.publisher.publish(
                scope.of(nameFor(scope, text), keyFor(scope, text), marker + scope + text)),
            reader);
      }
      for (int i = 0; i < AWKWARD.size(); i++) {
        String text = AWKWARD.get(i);
        boolean kept = i % 2 == 1;
        await().until(() -> region.holds(nameFor(scope, text), keyFor(scope, text)) == kept);
        assertThat(cacheFor(reader, scope, text).getIfPresent(keyFor(scope, text)))
            .isEqualTo(kept ? text : null);
      }
    }
  }

  @Test
  void cacheNameAndKeyDoNotRunTogether() {
    Tidemark instance = instance(region);
    instance.cache(name + ":a", String.class, String.class).build().get("b", (key, load) -> "one");
    TaggedCache<String, String> other = instance.cache(name, String.class, String.class).build();

    assertThat(other.get("a:b", (key, load) -> "two")).isEqualTo("two");
    assertThat(other.get("", (key, load) -> "empty")).isEqualTo("empty");
  }

  @Test
  void textThatCannotWorkIsRefusedWithTheReason() {
    TaggedCache<String, String> cache =
        instance(region).cache(name, String.class, String.class).build();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> cache.get("\uD83D", (key, load) -> "value"))
        .withMessageContaining("half a surrogate pair");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> cache.get("k".repeat(Target.MAX_KEY_BYTES + 1), (key, load) -> "value"))
        .withMessageContaining("the limit is 8192");
    assertThat(cache.get("k".repeat(Target.MAX_KEY_BYTES), (key, load) -> "longest"))
        .isEqualTo("longest");
  }

  @Test
  void eventsFromAPlainProducerMeanWhatTheySay() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    var producer = own(Kafka.producer(Map.of()));
    for (String event :
        List.of(
            "{\"tags\": \"TAG\"}",
            "{\"Tags\": [\"TAG\"], \"traceId\": {\"x\": 1}}\n",
            "{\"tags\": [8675309]}",
            "{\"keys\": [{\"Cache\": \"NAME\", \"KEY\": 1}]}",
            "{\"caches\": \"NAME\"}")) {
      cache.get(1, database.loader(tag, "8675309"));
      String json = event.replace("TAG", tag).replace("NAME", name);
      applied(Kafka.send(producer, region, 0, json), instance);

      assertThat(cache.getIfPresent(1)).as(event).isNull();
    }
  }

  @Test
  void malformedEventIsCountedAndLoggedAndStopsNothing() throws Exception {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.get(1, database.loader(tag));
    var producer = own(Kafka.producer(Map.of()));
    long before = region.counter("tidemark.events.malformed");

    long offset = Kafka.send(producer, region, 0, "not\njson").join().offset();
    Kafka.send(producer, region, 0, null).join();
    Kafka.send(producer, region, 0, "{\"tgas\": [\"a\"]}").join();
    applied(region.publisher.invalidateTags(tag), instance);

    assertThat(cache.getIfPresent(1)).isNull();
    assertThat(region.counter("tidemark.events.malformed")).isEqualTo(before + 3);
    await()
        .untilAsserted(
            () ->
                assertThat(region.invalidatorLog())
                    .containsPattern("tidemark.shop, partition 0, offset " + offset + ": .*JSON"));
  }

  private TaggedCache<String, String> cacheFor(Tidemark instance, Scope scope, String text) {
    return instance.cache(nameFor(scope, text), String.class, String.class).build();
  }

  private String nameFor(Scope scope, String text) {
    return name + scope + (scope == Scope.CACHE ? text : "");
  }

  private static String keyFor(Scope scope, String text) {
    return scope == Scope.CACHE ? "key" : text;
  }
}
