package io.tidemark.springtest;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A call on a thread of its own. */
record Caller<T>(Thread thread, CompletableFuture<T> outcome) {
  static <T> Caller<T> start(Supplier<T> work) {
    AtomicReference<Thread> thread = new AtomicReference<>();
    CompletableFuture<T> outcome =
        CompletableFuture.supplyAsync(work, task -> thread.set(new Thread(task)));
    thread.get().setDaemon(true);
    thread.get().start();
    return new Caller<>(thread.get(), outcome);
  }

  static void until(Callable<Boolean> condition) {
    await().pollInSameThread().pollInterval(Duration.ofMillis(2)).until(condition);
  }

  Caller<T> untilWaiting() {
    until(() -> outcome.isDone() || thread.getState() == Thread.State.WAITING);
    return this;
  }

  T result() {
    return outcome.orTimeout(20, TimeUnit.SECONDS).join();
  }
}
