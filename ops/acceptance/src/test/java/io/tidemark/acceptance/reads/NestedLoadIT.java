package io.tidemark.acceptance.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.acceptance.Caller;
import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.acceptance.Scope;
import io.tidemark.client.BulkLoader;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Values built from cached values, and values read in a transaction, across instances. */
class NestedLoadIT extends Fixture {
  private final Region region = Region.shared(Topology.CLUSTER);

  private TaggedCache<Integer, Integer> pages(Tidemark instance) {
    return instance.cache(marker + "pages", Integer.class, Integer.class).build();
  }

  @ParameterizedTest
  @EnumSource
  void pageTwoLevelsUpIsInvalidatedWithItsPart(Scope scope) {
    Tidemark a = instance(region);
    Tidemark b = instance(region);
    cache(b).get(1, database.loader(tag));
    var parts = cache(a);
    var onA = pages(a);
    var onB = pages(b);
    onA.get(0, (top, load) -> onA.get(1, (middle, inner) -> parts.get(1, database.loader(tag))));
    assertThat(onB.getIfPresent(0)).isEqualTo(1);
    assertThat(database.reads()).isEqualTo(1);

    applied(region.publisher.publish(scope.of(name, 1, tag)), a, b);
    assertThat(onA.getIfPresent(0)).isNull();
    assertThat(onB.getIfPresent(0)).isNull();
    region.awaitPurge();
    assertThat(pages(instance(region)).getIfPresent(0)).as("on a new instance").isNull();
  }

  @Test
  void pageBuiltFromAPartThatThePurgeHasPassedIsStored() {
    Tidemark a = instance(region);
    var parts = cache(a);
    parts.get(1, database.loader(tag));
    applied(region.publisher.invalidateTags(tag + "-page"), a);
    region.awaitPurge();

    pages(a)
        .get(
            1,
            (key, load) -> {
              load.tag(tag + "-page");
              return parts.get(1, database.loader(tag));
            });
    assertThat(pages(instance(region)).getIfPresent(1)).isEqualTo(1);
  }

  /** Key 1 is loaded apart, before the lease on key 3 is granted, and its loader needs key 3. */
  @Test
  void loaderCanReadAKeyThatItsOwnThreadHasYetToLoad() {
    var cache = cache(instance(region));
    BulkLoader<Integer, Integer, RuntimeException> inner =
        (keys, load) -> Map.of(1, keys.contains(1) ? cache.get(3, database.loader()) : 0);
    var values = cache.getAll(List.of(1, 2), (keys, load) -> cache.getAll(List.of(1, 3), inner));
    assertThat(values).containsEntry(1, 1);
  }

  @Test
  void cycleAcrossInstancesFails() {
    var bothLoading = new CountDownLatch(2);
    List<Caller<Integer>> callers = new ArrayList<>();
    for (int key : keys(2)) {
      var cache = cache(instance(region));
      callers.add(Caller.start(() -> ring(cache, key, bothLoading)));
    }
    for (Caller<Integer> caller : callers) {
      assertThatThrownBy(caller::result).hasMessageContaining("cyclic load");
    }
  }

  private int ring(TaggedCache<Integer, Integer> cache, int start, CountDownLatch bothLoading)
      throws InterruptedException {
    return cache.get(
        start,
        (key, load) -> {
          bothLoading.countDown();
          bothLoading.await();
          return ring(cache, 1 - key, bothLoading);
        });
  }

  @Test
  void valueFromATransactionOlderThanAnInvalidationIsNotCached() {
    Tidemark instance = instance(region);
    var cache = cache(instance);
    try (var unused = instance.openTransactionScope()) {
      applied(region.publisher.invalidateTags(tag), instance);
      assertThat(cache.get(1, database.loader(tag))).isEqualTo(1);
      cache.get(2, database.loader(tag + "-other"));
    }
    assertThat(cache.getIfPresent(1)).isNull();
    assertThat(cache(instance(region)).getIfPresent(2)).isEqualTo(1);
  }

  @Test
  void uncommittedValueNeverReachesRedis() {
    Tidemark instance = instance(region);
    try (var scope = instance.openTransactionScope()) {
      scope.markWritten();
      assertThat(cache(instance).get(1, database.loader(tag))).isEqualTo(1);
    }
    assertThat(region.keysContaining(marker)).isEmpty();
  }
}
