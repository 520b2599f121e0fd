package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Topology;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two regions on one topic: one with a standalone Redis, one with a Cluster. */
class MainJobIT extends Fixture {
  private final Region eu = Region.shared(Topology.STANDALONE);
  private final Region us = Region.shared(Topology.CLUSTER);

  @ParameterizedTest
  @EnumSource
  void oneEventDropsTheValueFromEveryCacheInBothRegions(Scope scope) {
    Tidemark[] instances = {instance(eu), instance(eu), instance(us), instance(us)};
    List<TaggedCache<Integer, Integer>> caches =
        List.of(instances).stream().map(this::cache).toList();
    caches.forEach(cache -> assertThat(cache.get(1, database.loader(tag))).isEqualTo(1));
    assertThat(database.reads()).as("one load in each region").isEqualTo(2);

    database.write(1);
    caches.forEach(cache -> assertThat(cache.get(1, database.loader(tag))).isEqualTo(1));
    applied(eu.publisher.publish(scope.of(name, 1, tag)), instances);

    caches.forEach(cache -> assertThat(cache.getIfPresent(1)).isNull());
    await().until(() -> !eu.holds(name, 1) && !us.holds(name, 1));
    caches.forEach(cache -> assertThat(cache.get(1, database.loader(tag))).isEqualTo(2));
    assertThat(database.reads()).isEqualTo(4);
  }

  @ParameterizedTest
  @EnumSource
  void otherEntriesSurviveInBothLevels(Scope scope) {
    for (Region region : List.of(eu, us)) {
      Tidemark instance = instance(region);
      cache(instance).get(1, database.loader(tag));
      applied(region.publisher.publish(scope.of(name + "x", 1, tag + "x")), instance);
      region.awaitPurge();

      assertThat(cache(instance(region)).getIfPresent(1)).isEqualTo(1);
    }
  }

  @Test
  void entriesSpreadEvenlyOverTheClustersPrimaries() {
    cache(instance(us)).getAll(keys(3000), database.bulkLoader(tag));

    Map<String, Long> perPrimary =
        us.entriesOf(name).stream()
            .collect(groupingBy(key -> us.link().nodeOf(key.getBytes(UTF_8)), counting()));
    assertThat(perPrimary).hasSize(3);
    assertThat(perPrimary.values()).allSatisfy(count -> assertThat(count).isBetween(800L, 1200L));
  }
}
