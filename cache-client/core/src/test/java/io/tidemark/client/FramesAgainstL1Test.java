package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.type.TypeFactory;
import io.lettuce.core.SslOptions;
import io.tidemark.Namespace;
import io.tidemark.Target;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisAddress;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Readers hit and fill L1 while frames are applied. None may see less than was applied before. */
class FramesAgainstL1Test {
  private static final int KEYS = 8;
  private static final int FRAMES = 20_000;

  private final AtomicIntegerArray written = new AtomicIntegerArray(KEYS);
  private final AtomicIntegerArray applied = new AtomicIntegerArray(KEYS);
  private final AtomicBoolean done = new AtomicBoolean();
  private final AtomicInteger stale = new AtomicInteger();
  private final LongAdder reads = new LongAdder();
  private final LongAdder loads = new LongAdder();

  @Test
  void noReadReturnsAVersionOlderThanTheLastFrameApplied() {
    // Never started, so it connects to nothing and hears only the frames below.
    InstanceSettings settings =
        new InstanceSettings(
            new Namespace("test"),
            "test",
            RedisAddress.parse("127.0.0.1:1"),
            SslOptions.create(),
            Duration.ofSeconds(1),
            Duration.ofHours(1),
            null,
            null,
            null,
            System::nanoTime);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Instance instance = new Instance(settings)) {
      ValueCodec<Integer> codec =
          Codecs.forType(TypeFactory.defaultInstance().constructType(Integer.class), null);
      TaggedCache<Integer, Integer> cache =
          new CacheBuilder<>(instance, "cache", Integer.class, codec).build();
      List<CompletableFuture<Void>> readers =
          IntStream.range(0, 4)
              .mapToObj(seed -> CompletableFuture.runAsync(() -> read(cache, seed), threads))
              .toList();

      SplittableRandom random = new SplittableRandom(1);
      for (long seq = 2; seq < FRAMES; seq++) {
        int key = random.nextInt(KEYS);
        int version = written.incrementAndGet(key);
        Target target =
            switch (random.nextInt(10)) {
              case 0 -> new Target.Cache("cache");
              case 1, 2, 3 -> new Target.Key("cache", "" + key);
              default -> new Target.Tag("tag" + key);
            };
        instance.sync.hear(
            new Frame(seq, seq - 1, 0, 1, 0, List.of(TargetId.of(target)), List.of()));
        applied.set(key, version);
        while (reads.sum() < seq * 50 && readers.stream().noneMatch(CompletableFuture::isDone)) {
          Thread.onSpinWait();
        }
      }
      done.set(true);
      readers.forEach(CompletableFuture::join);
    } finally {
      done.set(true);
      threads.shutdown();
    }

    assertThat(stale).hasValue(0);
    assertThat(loads.sum()).as("most reads are hits").isBetween(100L, reads.sum() / 2);
  }

  private void read(TaggedCache<Integer, Integer> cache, int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    while (!done.get()) {
      int key = random.nextInt(KEYS);
      int atLeast = applied.get(key);
      int version =
          cache.get(
              key,
              (id, load) -> {
                int found = written.get(id);
                loads.increment();
                load.tag("tag" + id);
                return found;
              });
      if (version < atLeast) {
        stale.incrementAndGet();
      }
      reads.increment();
    }
  }
}
