package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidemark.Receipt;
import io.tidemark.client.AwaitTimeoutException;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.RedisNode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** G3, bounded staleness, and G4, read your writes, while invalidations cannot arrive. */
class StalenessIT extends OnOwnRegion {
  private static final Duration MAX_STALENESS = Duration.ofSeconds(1);

  @Test
  void frozenInvalidatorBoundsWhatBothLevelsServe() {
    Tidemark instance = impatientInstance();
    cache(instance).get(1, database.loader(tag));
    TaggedCache<Integer, Integer> cache = cache(instance);
    assertThat(cache.getIfPresent(1)).isEqualTo(1);
    region.invalidator.freeze();
    own(region.invalidator::thaw);

    writeAndWaitOutTheBound();

    assertThat(region.holds(name, 1)).isTrue();
    assertThat(cache(impatientInstance()).getIfPresent(1)).isNull();
    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);
  }

  @Test
  void frozenRedisBoundsWhatL1Serves() {
    TaggedCache<Integer, Integer> cache = cache(impatientInstance());
    cache.get(1, database.loader(tag));
    List<RedisNode> nodes = region.redis.primaries();
    nodes.forEach(RedisNode::freeze);
    own(() -> nodes.forEach(RedisNode::thaw));

    writeAndWaitOutTheBound();

    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);
  }

  /** The invalidator is alive and its consumer sees no lag, yet it must stop vouching. */
  @Test
  void frozenKafkaBlindsInstancesWhichThenLoadOncePerWindow() {
    Tidemark instance = impatientInstance();
    TaggedCache<Integer, Integer> cache = cache(instance);
    Region.kafka().freeze();
    try {
      await().until(() -> instance.health().blind());
      long started = System.nanoTime();
      await()
          .pollInterval(Duration.ofMillis(1))
          .until(() -> cache.get(1, database.loader(tag)) == 1 && database.reads() == 2);
      assertThat(Duration.ofNanos(System.nanoTime() - started))
          .isGreaterThan(MAX_STALENESS.multipliedBy(9).dividedBy(10));
    } finally {
      Region.kafka().thaw();
    }
    await().until(() -> !instance.health().blind());
  }

  @Test
  void loadThatOutlastsTheBoundIsNotSharedWithLaterReaders() {
    TaggedCache<Integer, Integer> cache = cache(impatientInstance());
    region.invalidator.freeze();
    own(region.invalidator::thaw);
    Gate gate = new Gate();
    Caller<Integer> slow = Caller.start(() -> cache.get(1, database.loader(gate, tag)));
    gate.awaitArrival();

    writeAndWaitOutTheBound();
    Caller<Integer> later = Caller.start(() -> cache.get(1, database.loader(tag))).untilWaiting();
    gate.open();

    assertThat(slow.result()).isEqualTo(1);
    assertThat(later.result()).isEqualTo(2);
  }

  @Test
  void awaitReturnsOnlyOnceTheEventIsApplied() {
    Tidemark instance = instance(region);
    TaggedCache<Integer, Integer> cache = cache(instance);
    cache.get(1, database.loader(tag));
    region.invalidator.freeze();
    Receipt receipt;
    try {
      database.write(1);
      receipt = Receipt.parse(region.publisher.invalidateTags(tag).join().toString());
      assertThatThrownBy(() -> instance.await(receipt, Duration.ofMillis(600)))
          .isInstanceOf(AwaitTimeoutException.class)
          .hasMessageContaining(receipt.toString());
      assertThatThrownBy(instance.awaitAsync(receipt, Duration.ofMillis(100))::join)
          .hasCauseInstanceOf(AwaitTimeoutException.class);
    } finally {
      region.invalidator.thaw();
    }
    instance.await(receipt, PATIENCE);
    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);

    region.awaitPurge();
    Tidemark startedLater = instance(region);
    startedLater.await(receipt, PATIENCE);
    startedLater.await(receipt, Duration.ZERO);
    instance(region).awaitAsync(receipt, PATIENCE).join();
  }

  private Tidemark impatientInstance() {
    return own(
        region.client().maxStaleness(MAX_STALENESS).redisTimeout(Duration.ofMillis(500)).build());
  }

  /** The bound is a time, so here time has to pass. */
  private void writeAndWaitOutTheBound() {
    database.write(1);
    region.publisher.invalidateTags(tag).join();
    await().pollDelay(MAX_STALENESS).until(() -> true);
  }
}
