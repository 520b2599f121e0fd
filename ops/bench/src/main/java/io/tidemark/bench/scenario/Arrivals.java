package io.tidemark.bench.scenario;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** The latencies of keys that are sent on a schedule and arrive on other threads. */
final class Arrivals {
  private static final int PATIENCE_SECONDS = 30;

  private final Map<String, Long> sentAt = new ConcurrentHashMap<>();
  private final Histogram nanos = new ConcurrentHistogram(TimeUnit.MINUTES.toNanos(5), 3);
  private final Semaphore arrived = new Semaphore(0);

  void arrived(String key) {
    long now = System.nanoTime();
    Long sent = sentAt.remove(key);
    if (sent != null) {
      nanos.recordValue(now - sent);
      arrived.release();
    }
  }

  /** Returns once every key has arrived. */
  Histogram send(String contender, List<String> keys, int perSecond, Consumer<String> sender)
      throws InterruptedException {
    nanos.reset();
    OpenLoop schedule = new OpenLoop(perSecond);
    for (String key : keys) {
      sentAt.put(key, schedule.awaitTurn());
      sender.accept(key);
    }
    if (!arrived.tryAcquire(keys.size(), PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      throw new WrongResultException(contender, "never delivered " + sentAt.size() + " events");
    }
    return nanos.copy();
  }
}
