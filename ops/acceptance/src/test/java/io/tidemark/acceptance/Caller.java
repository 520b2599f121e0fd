package io.tidemark.acceptance;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** A call on a thread of its own. */
public record Caller<T>(Thread thread, CompletableFuture<T> outcome) {
  public static <T> Caller<T> start(Callable<T> call) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                outcome.complete(call.call());
              } catch (Throwable e) {
                outcome.completeExceptionally(e);
              }
            });
    thread.setDaemon(true);
    thread.start();
    return new Caller<>(thread, outcome);
  }

  /** Returns once the call is waiting for something, or has ended. */
  public Caller<T> untilWaiting() {
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> outcome.isDone() || thread.getState() == Thread.State.WAITING);
    return this;
  }

  public T result() {
    return outcome.join();
  }
}
