package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.Receipt;
import io.tidemark.client.Loader;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Kafka outruns the database's replication. */
class SourceLagIT extends Fixture {
  private static final Duration LAG = Duration.ofSeconds(1);

  @Test
  void replicasOldRowIsNeitherSharedNorServedAfterAwait() {
    Region region =
        own(new Region(marker, Topology.STANDALONE, RedisOptions.defaults(), "sourceLag: 1s"));
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.get(1, database.loader(tag));
    database.write(1);
    database.write(2);
    long replicatedAt = System.nanoTime() + LAG.toNanos();
    Loader<Integer, Integer, RuntimeException> replica =
        (key, load) -> {
          load.tag(tag);
          return System.nanoTime() - replicatedAt < 0 ? 1 : database.read(key);
        };
    Receipt receipt = region.publisher.invalidateTags(tag).join();
    await().until(() -> cache.getIfPresent(1) == null);

    cache.get(1, replica);
    cache.get(
        2,
        (key, load) -> {
          load.fromPrimary();
          return database.<Integer>loader(tag).load(key, load);
        });
    instance.await(receipt, PATIENCE);

    TaggedCache<Integer, Integer> elsewhere = cache(instance(region));
    assertThat(elsewhere.getIfPresent(2)).as("read from the primary, so shared").isEqualTo(2);
    assertThat(elsewhere.getIfPresent(1)).isIn(null, 2);
    assertThat(cache.get(1, replica)).isEqualTo(2);
    assertThat(elsewhere.getIfPresent(1)).isEqualTo(2);
  }

  @Test
  void raisingItVoidsWhatWasCached() {
    Region region = own(new Region(marker, Topology.STANDALONE, RedisOptions.defaults()));
    TaggedCache<Integer, Integer> cache = cache(instance(region));
    cache.get(1, database.loader(tag));

    own(region.startInvalidator("sourceLag: 1s"));

    await().until(() -> cache.getIfPresent(1) == null);
  }
}
