package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.TargetId;
import io.tidemark.publisher.Until;
import io.tidemark.redis.Replies;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Redis goes through over months, none of which may need an operator. */
class UpkeepIT extends Fixture {
  private static Region region;

  /** The sweep's interval is out of reach, so whatever is swept was swept for a reason. */
  @BeforeAll
  static void start() {
    region =
        new Region(
            "upkeep",
            Topology.STANDALONE,
            RedisOptions.defaults(),
            "purge: {sweepInterval: 1h}",
            "-Xmx64m");
  }

  @AfterAll
  static void stop() {
    region.close();
  }

  @BeforeEach
  void empty() {
    region.onEveryPrimary("CONFIG", "SET", "maxmemory", "0", "maxmemory-policy", "noeviction");
    region.onEveryPrimary("FLUSHALL", "SYNC");
    region.awaitHead(head -> head.swept() >= head.voided());
  }

  @ParameterizedTest
  @ValueSource(strings = {"noeviction", "volatile-lru", "allkeys-lru"})
  void memoryPressureLeavesNothingStaleAndCachingRecovers(String policy) {
    Tidemark instance = instance(region);
    limitMemory(policy, 1 << 20);
    List<Integer> keys = keys(10_000);
    cache(instance).warm(keys, database.bulkLoader(tag), done -> {});
    assertThat(region.entriesOf(name))
        .as("Redis took only some")
        .hasSizeBetween(1, keys.size() - 1);

    keys.forEach(database::write);
    applied(region.publisher.invalidateTags(tag), instance);
    region.awaitPurge();

    assertThat(cache(instance(region)).getAll(keys, database.bulkLoader(tag)).values())
        .containsOnly(2);
    assertThat(
            region
                .publisher
                .deliver(Invalidation.builder().cache(name).build(), Until.purged(PATIENCE))
                .join()
                .isComplete())
        .isTrue();
    await()
        .until(() -> cache(instance).get(-1, database.loader(tag)) == 1 && region.holds(name, -1));
  }

  @Test
  void indexesOfExpiredEntriesAreSweptEarlyWhenMemoryIsShort() {
    cache(instance(region))
        .getAll(
            keys(5000),
            (keys, load) -> {
              load.ttl(Duration.ofSeconds(1));
              keys.forEach(key -> load.of(key).tag(tag + key));
              return database.<Integer>bulkLoader().load(keys, load);
            });
    await().until(() -> region.entriesOf(name).isEmpty());
    assertThat(region.keysContaining(tag)).isNotEmpty();

    limitMemory("volatile-lru", 100_000);

    await().until(() -> region.keysContaining(tag).isEmpty());
  }

  @Test
  void entryWhoseIndexWasEvictedIsSweptAndTrustReturnsWithThePolicy() {
    TaggedCache<Integer, Integer> cache = cache(instance(region));
    String[] manyTags =
        IntStream.range(0, 100).mapToObj(number -> tag + number).toArray(String[]::new);
    cache.get(1, database.loader(manyTags));
    cache.get(2, database.loader(tag));
    region.onEveryPrimary("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    region.awaitHead(head -> !head.trusted());
    Replies.await(
        region
            .link()
            .commands()
            .del(region.bucketOf(name, 1).index(TargetId.of(new Target.Tag(tag + 99)))));

    Invalidation event = Invalidation.builder().tags(tag + 99).build();
    assertThat(region.publisher.deliver(event, Until.purged(PATIENCE)).join().isComplete())
        .isTrue();

    assertThat(region.holds(name, 1)).isFalse();
    assertThat(region.holds(name, 2)).isTrue();

    region.onEveryPrimary("CONFIG", "SET", "maxmemory", "0", "maxmemory-policy", "volatile-lru");
    region.awaitHead(Head::trusted);
  }

  @Test
  void bucketCountChangesWithADeployAndLeavesNothingOfTheOldLayout() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.getAll(keys(100), database.bulkLoader(tag));
    InvalidatorProcess next = own(region.startInvalidator("-Ddw.redis.buckets=4"));
    assertThat(region.head().buckets()).as("while an old replica runs").isEqualTo(1);

    region.invalidator.stop();
    try {
      await().until(() -> region.keysContaining("upkeep:1:{").isEmpty());
      assertThat(region.head().buckets()).isEqualTo(4);
      assertThat(cache.getIfPresent(1)).as("L1 stays warm").isEqualTo(1);
      await()
          .until(() -> cache(instance).get(1, database.loader(tag)) == 1 && region.holds(name, 1));
      applied(region.publisher.invalidateTags(tag), instance);
      assertThat(cache.getIfPresent(1)).isNull();
    } finally {
      next.stop();
      region.invalidator.restart();
    }
  }

  /** The names of its keys alone would not fit in this invalidator's heap. */
  @Test
  void tagOfHalfAMillionEntriesIsPurgedWhole() {
    String padded = name + "x".repeat(100);
    TaggedCache<Integer, Integer> cache =
        instance(region).cache(padded, Integer.class, Integer.class).localMaxEntries(0).build();
    cache.warm(keys(500_000), database.bulkLoader(tag), done -> {});
    assertThat(Replies.await(region.link().commands().dbsize())).isGreaterThan(490_000);

    assertThat(region.publisher.deliver(event(), Until.purged(PATIENCE)).join().isComplete())
        .isTrue();

    assertThat(region.keysContaining(marker)).isEmpty();
  }

  private static void limitMemory(String policy, long headroom) {
    String used =
        region
            .redis
            .nodes()
            .get(0)
            .call("INFO", "memory")
            .replaceFirst("(?s).*?used_memory:(\\d+).*", "$1");
    region.onEveryPrimary(
        "CONFIG",
        "SET",
        "maxmemory-policy",
        policy,
        "maxmemory",
        "" + (Long.parseLong(used) + headroom));
  }
}
