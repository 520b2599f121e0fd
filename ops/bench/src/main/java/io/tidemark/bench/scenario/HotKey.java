package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Contender;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Source.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Callers read one key again and again, while its TTL runs out many times. */
final class HotKey {
  static final int TTLS = 15;

  private static final Duration TTL = Duration.ofSeconds(1);
  private static final Duration LOAD_TIME = Duration.ofMillis(50);
  private static final Duration THINK_TIME = Duration.ofMillis(5);
  private static final int CALLERS = 40;
  private static final String KEY = "hot";

  /** A call that begins as a load ends may get the new value without having waited. */
  private static final long GRACE_NANOS = 1_000_000;

  record Outcome(int loads, int mostWaiting) {}

  /** A call that returned a value which did not yet exist when it began. */
  record Wait(long from, long to) {}

  private final Contender contender;
  private final AtomicInteger loads = new AtomicInteger();
  private final Map<String, Long> loadedAt = new ConcurrentHashMap<>();

  HotKey(Contender contender) {
    this.contender = contender;
  }

  Outcome run() {
    try (Herd herd = new Herd(contender, new CacheSpec("hot", TTL, 10), this::load, CALLERS)) {
      herd.release(reader -> reader.get(KEY)); // Everyone has to wait for the first value.
      loads.set(0);
      long end = System.nanoTime() + TTL.toNanos() * TTLS;
      List<Wait> waits =
          herd.release(reader -> readUntil(reader, end)).stream().flatMap(List::stream).toList();
      return new Outcome(loads.get(), mostAtOnce(waits));
    }
  }

  /** The most waits overlap at the start of one of them. */
  static int mostAtOnce(List<Wait> waits) {
    long most = 0;
    for (Wait wait : waits) {
      long now = wait.from;
      most = Math.max(most, waits.stream().filter(w -> w.from <= now && now < w.to).count());
    }
    return (int) most;
  }

  private List<Wait> readUntil(Reader reader, long end) {
    List<Wait> waits = new ArrayList<>();
    for (long started = System.nanoTime(); started - end < 0; started = System.nanoTime()) {
      Long loaded = loadedAt.get(reader.get(KEY));
      // The recipe's L1 starts a TTL of its own when it copies from Redis, so two can pass.
      if (loaded == null || started - loaded > TTL.plus(TTL).plus(LOAD_TIME).toNanos()) {
        throw new WrongResultException(contender.name(), "served an unknown or expired value");
      }
      if (loaded - started > GRACE_NANOS) {
        waits.add(new Wait(started, System.nanoTime()));
      }
      Time.sleep(THINK_TIME);
    }
    return waits;
  }

  private Row load(String key) {
    loads.incrementAndGet();
    Time.sleep(LOAD_TIME);
    long now = System.nanoTime();
    String value = Row.valueOf(key + " at " + now);
    loadedAt.put(value, now);
    return new Row(value, List.of("product:" + key, "category:1", "brand:1"));
  }
}
