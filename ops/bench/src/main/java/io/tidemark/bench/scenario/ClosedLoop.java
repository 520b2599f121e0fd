package io.tidemark.bench.scenario;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Callers on threads of their own, each making its next call as soon as the last returns. */
final class ClosedLoop {
  private static final int PATIENCE_SECONDS = 60;

  private ClosedLoop() {}

  /** Returns the calls completed per second. */
  static double run(List<? extends Runnable> callers, Duration time) {
    ExecutorService threads = Executors.newFixedThreadPool(callers.size());
    AtomicBoolean over = new AtomicBoolean();
    Phaser ready = new Phaser(callers.size() + 1);
    try {
      List<CompletableFuture<Long>> counts =
          callers.stream()
              .map(
                  caller -> CompletableFuture.supplyAsync(() -> call(caller, ready, over), threads))
              .toList();
      long started = System.nanoTime();
      ready.arrive();
      Time.sleep(time);
      over.set(true);
      long calls =
          counts.stream()
              .mapToLong(count -> count.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join())
              .sum();
      return (double) calls / Time.secondsSince(started);
    } catch (CompletionException e) {
      throw WrongResultException.orElse(e);
    } finally {
      threads.shutdownNow();
    }
  }

  private static long call(Runnable caller, Phaser ready, AtomicBoolean over) {
    ready.arriveAndAwaitAdvance();
    long calls = 0;
    for (; !over.get(); calls++) {
      caller.run();
    }
    return calls;
  }
}
