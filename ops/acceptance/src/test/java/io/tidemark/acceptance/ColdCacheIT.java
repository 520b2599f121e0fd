package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.client.Integration;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A cache that keeps missing asks for its lease at once, and still finds what Redis has. */
class ColdCacheIT extends OnOwnRegion {
  private static final int STORED = 1000;
  private static final int ALSO_STORED = 1001;
  private static final int NEW = 2000;

  private Tidemark instance;
  private TaggedCache<Integer, Integer> cold;

  @BeforeEach
  void missAgainAndAgain() {
    cache(instance(region)).getAll(List.of(STORED, ALSO_STORED), database.bulkLoader(tag));
    instance = instance(region);
    cold = cache(instance);
    keys(100).forEach(key -> cold.get(key, database.loader(tag)));
    // With no event, so only the source has these versions.
    database.write(STORED);
    database.write(ALSO_STORED);
  }

  @Test
  void missSkipsItsFirstLookUntilThereHasBeenAHit() {
    long before = looks();
    assertThat(cold.get(NEW, database.loader(tag))).isEqualTo(1);
    long coldMiss = looks() - before;

    assertThat(cold.get(STORED, database.loader(tag))).isEqualTo(1);
    await().until(this::noLeaseIsLeft);
    before = looks();
    assertThat(cold.get(NEW + 1, database.loader(tag))).isEqualTo(1);

    assertThat(looks() - before).isEqualTo(coldMiss + 1);
  }

  @Test
  void invalidatedEntryIsNotServed() {
    applied(region.publisher.invalidateKey(name, STORED), instance);

    assertThat(cold.get(STORED, database.loader(tag))).isEqualTo(2);
  }

  @Test
  void fullRedisThatRefusesLeasesIsStillRead() {
    region.onEveryPrimary("CONFIG", "SET", "maxmemory", "1");
    own(() -> region.onEveryPrimary("CONFIG", "SET", "maxmemory", "0"));

    assertThat(cold.get(STORED, database.loader(tag))).isEqualTo(1);
    assertThat(cold.get(ALSO_STORED, database.loader(tag))).isEqualTo(1);
  }

  @Test
  void loadThatHoldsAConnectionTakesNoTurn() {
    TaggedCache<Integer, Integer> capped =
        instance
            .cache(name + "-capped", Integer.class, Integer.class)
            .maxConcurrentLoads(1)
            .loadTimeout(PATIENCE.multipliedBy(2))
            .build();
    keys(100).forEach(key -> capped.get(key, database.loader(tag)));

    try (var unused = instance.openTransactionScope()) {
      new Integration(instance).markConnected();
      int besideIt =
          capped.get(
              NEW,
              (key, load) ->
                  CompletableFuture.supplyAsync(() -> capped.get(NEW + 1, database.loader(tag)))
                      .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                      .join());
      assertThat(besideIt).isEqualTo(1);
    }
  }

  private long looks() {
    return region.redis.primaries().stream().mapToLong(node -> node.info("cmdstat_mget")).sum();
  }

  private boolean noLeaseIsLeft() {
    return region.keysContaining("}:l:k:" + name.length() + ":" + name).isEmpty();
  }
}
