package io.tidemark.differential.harness;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.awaitility.Awaitility;

/** A caller on a thread of its own. */
public record Background<T>(Thread thread, CompletableFuture<T> future) {
  public static <T> Background<T> call(Callable<T> work) {
    CompletableFuture<T> future = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                future.complete(work.call());
              } catch (Throwable e) {
                future.completeExceptionally(e);
              }
            },
            "caller");
    thread.setDaemon(true);
    thread.start();
    return new Background<>(thread, future);
  }

  public static Background<Object> run(Runnable work) {
    return call(Executors.callable(work));
  }

  /**
   * Returns when the caller has finished, or has waited for longer than a reply from Redis takes.
   */
  public Background<T> untilDoneOrWaiting() {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(5))
        .during(Duration.ofMillis(50))
        .until(() -> thread.getState() != Thread.State.RUNNABLE);
    return this;
  }

  public T result() throws Exception {
    return future.get();
  }
}
