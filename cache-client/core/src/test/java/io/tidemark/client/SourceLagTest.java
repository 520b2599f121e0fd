package io.tidemark.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.type.TypeFactory;
import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisAddress;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A region whose replicas are up to a second behind. Times are milliseconds, on both clocks. */
class SourceLagTest {
  private static final Namespace SHOP = new Namespace("shop");
  private static final long LAG = 1000;
  private static final long MAX_STALENESS = 5000;

  private final AtomicLong now = new AtomicLong(10_000);
  private long previous;
  private int loads;

  /** Never started, so it hears only the frames below, and is blind throughout. */
  private final Instance instance =
      new Instance(
          new InstanceSettings(
              SHOP,
              "test",
              RedisAddress.parse("127.0.0.1:1"),
              SslOptions.create(),
              Duration.ofSeconds(1),
              Duration.ofMillis(MAX_STALENESS),
              null,
              null,
              null,
              () -> MILLISECONDS.toNanos(now.get())));

  private final TaggedCache<Integer, Integer> cache = cache("rows");
  private final Loader<Integer, Integer, RuntimeException> replica =
      (key, load) -> {
        load.tag("tag");
        return ++loads;
      };

  @BeforeEach
  void follow() {
    after(0);
  }

  @AfterEach
  void close() {
    instance.close();
  }

  @Test
  void valueLoadedInsideTheWindowIsServedUntilItEndsAndNoLonger() {
    invalidate(1);
    after(100);
    assertThat(cache.get(1, replica)).isEqualTo(1);
    after(LAG - 101);
    assertThat(cache.get(1, replica)).isEqualTo(1);

    after(1);
    assertThat(cache.get(1, replica)).isEqualTo(2);
    after(2 * LAG);
    assertThat(cache.get(1, replica)).isEqualTo(2);
  }

  @Test
  void nextInvalidationEndsItAtOnce() {
    invalidate(1);
    cache.get(1, replica);
    invalidate(2);

    assertThat(cache.get(1, replica)).isEqualTo(2);
  }

  @Test
  void awaitTakesOneLagAndEndsALaterEventsWindowToo() {
    invalidate(1);
    after(LAG / 2);
    invalidate(2);
    cache.get(1, replica);
    CompletableFuture<Boolean> first = awaited(1);

    after(LAG / 2 - 2);
    assertThat(first).isNotDone();
    after(1);
    assertThat(first).isCompletedWithValue(true);

    assertThat(cache.get(1, replica)).isEqualTo(2);
    assertThat(cache.get(1, replica)).as("it has the first write").isEqualTo(2);
    assertThat(awaited(1)).as("a cookie that comes back").isCompletedWithValue(true);
  }

  @Test
  void awaitOfAnotherTagLeavesTheWindowOpen() {
    now.incrementAndGet();
    hear(List.of(TargetId.of(new Target.Tag("other"))), List.of(9L));
    after(LAG / 2);
    invalidate(1);
    cache.get(1, replica);

    after(LAG / 2);
    assertThat(awaited(9)).isCompletedWithValue(true);

    assertThat(cache.get(1, replica)).isEqualTo(1);
  }

  @Test
  void failureFromInsideTheWindowIsNotSharedWithWhoeverHasAwaited() {
    invalidate(1);
    CompletableFuture<Integer> slow = new CompletableFuture<>();
    CompletableFuture<Void> called = new CompletableFuture<>();
    var unused =
        cache.getAsync(
            1,
            (key, load) -> {
              called.complete(null);
              return slow;
            });
    called.join();
    after(LAG);
    assertThat(awaited(1)).isCompletedWithValue(true);

    CompletableFuture<Integer> later =
        cache.getAsync(1, (key, load) -> CompletableFuture.completedFuture(7));
    slow.completeExceptionally(new IOException("no such row"));

    assertThat(later.join()).isEqualTo(7);
  }

  @Test
  void lagCountsTowardsMaxStaleness() {
    cache.get(1, replica);
    now.addAndGet(MAX_STALENESS - LAG - 1);
    assertThat(cache.getIfPresent(1)).isEqualTo(1);
    now.incrementAndGet();
    assertThat(cache.getIfPresent(1)).isNull();
  }

  @Test
  void valueFromThePrimaryOutlivesTheWindowUnlessAPartOfItDoesNot() {
    TaggedCache<Integer, Integer> pages = cache("pages");
    invalidate(1);
    cache.getAll(
        List.of(1, 2),
        (keys, load) -> {
          load.tag("tag");
          load.of(1).fromPrimary();
          return Map.of(1, 1, 2, 2);
        });
    for (int key : List.of(1, 2)) {
      pages.get(
          key,
          (page, load) -> {
            load.fromPrimary();
            return cache.getIfPresent(page);
          });
    }
    assertThat(pages.getIfPresent(2)).isEqualTo(2);

    after(LAG);

    assertThat(cache.getIfPresent(1)).isEqualTo(1);
    assertThat(pages.getIfPresent(1)).isEqualTo(1);
    assertThat(cache.getIfPresent(2)).isNull();
    assertThat(pages.getIfPresent(2)).isNull();
  }

  private CompletableFuture<Boolean> awaited(long fingerprint) {
    return instance.whenVisible(new Receipt(SHOP, 0, 0, fingerprint), Duration.ofMinutes(1));
  }

  private void invalidate(long fingerprint) {
    now.incrementAndGet();
    hear(List.of(TargetId.of(new Target.Tag("tag"))), List.of(fingerprint));
  }

  private void after(long millis) {
    now.addAndGet(millis);
    hear(List.of(), List.of());
  }

  private void hear(List<TargetId> targets, List<Long> events) {
    long seq = now.get() * 1000;
    instance.sync.hear(new Frame(seq, previous, seq, 1, LAG * 1000, targets, events));
    previous = seq;
  }

  private TaggedCache<Integer, Integer> cache(String name) {
    ValueCodec<Integer> codec =
        Codecs.forType(TypeFactory.defaultInstance().constructType(Integer.class), null);
    return new CacheBuilder<>(instance, name, Integer.class, codec).build();
  }
}
