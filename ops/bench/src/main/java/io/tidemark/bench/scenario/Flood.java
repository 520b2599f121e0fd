package io.tidemark.bench.scenario;

import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.publisher.InvalidationPublisher;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/** Publishes as fast as Kafka takes it. */
final class Flood {
  private static final int IN_FLIGHT = 20_000;

  private Flood() {}

  /** Returns the microseconds that each event took. */
  static double publish(
      InvalidationPublisher publisher, int count, IntFunction<Invalidation> event) {
    long started = System.nanoTime();
    Queue<CompletableFuture<Receipt>> pending = new ArrayDeque<>();
    for (int i = 0; i < count; i++) {
      if (pending.size() == IN_FLIGHT) {
        pending.remove().join();
      }
      pending.add(publisher.publish(event.apply(i)));
    }
    pending.forEach(CompletableFuture::join);
    return (System.nanoTime() - started) / 1e3 / count;
  }
}
