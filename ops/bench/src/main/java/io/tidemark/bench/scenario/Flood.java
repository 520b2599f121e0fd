package io.tidemark.bench.scenario;

import io.tidemark.Invalidation;
import io.tidemark.publisher.InvalidationPublisher;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/** Sends as fast as the other side takes it, with a bounded number in flight. */
final class Flood {
  private static final int IN_FLIGHT = 20_000;

  private final Queue<CompletableFuture<?>> pending = new ArrayDeque<>();
  private final int inFlight;

  Flood() {
    this(IN_FLIGHT);
  }

  Flood(int inFlight) {
    this.inFlight = inFlight;
  }

  /** Returns the microseconds that each event took. */
  static double publish(
      InvalidationPublisher publisher, int count, IntFunction<Invalidation> event) {
    long started = System.nanoTime();
    Flood flood = new Flood();
    for (int i = 0; i < count; i++) {
      flood.add(publisher.publish(event.apply(i)));
    }
    flood.drain();
    return (System.nanoTime() - started) / 1e3 / count;
  }

  /** Returns once there is room for another. */
  void add(CompletableFuture<?> sent) {
    pending.add(sent);
    if (pending.size() == inFlight) {
      pending.remove().join();
    }
  }

  void drain() {
    while (!pending.isEmpty()) {
      pending.remove().join();
    }
  }
}
