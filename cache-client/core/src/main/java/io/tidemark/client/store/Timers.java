package io.tidemark.client.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * An instance's deadlines. Nearly all are cancelled, which a timing wheel does without a lock or a
 * wake-up. Tasks must not block.
 */
public final class Timers implements AutoCloseable {
  private final HashedWheelTimer wheel =
      new HashedWheelTimer(new DefaultThreadFactory("tidemark-timer", true), 20, MILLISECONDS);
  private volatile boolean closed;

  /**
   * Runs {@code task} after the delay unless {@code work} completes first, or at once if closed.
   */
  public void unless(CompletableFuture<?> work, long delayNanos, Runnable task) {
    try {
      Timeout timeout = wheel.newTimeout(fired -> task.run(), delayNanos, NANOSECONDS);
      var unused = work.whenComplete((result, failure) -> timeout.cancel());
    } catch (IllegalStateException stopped) {
      task.run();
    }
  }

  /** Runs {@code task} at this interval for as long as it returns true. */
  public void repeat(long intervalNanos, BooleanSupplier task) {
    try {
      wheel.newTimeout(
          fired -> {
            if (task.getAsBoolean()) {
              repeat(intervalNanos, task);
            }
          },
          intervalNanos,
          NANOSECONDS);
    } catch (IllegalStateException stopped) {
      // Nothing is left to keep alive.
    }
  }

  public boolean isClosed() {
    return closed;
  }

  /** Brings every deadline forward to now, so that nobody waits for one that will never come. */
  @Override
  public void close() {
    closed = true;
    for (Timeout timeout : wheel.stop()) {
      try {
        timeout.task().run(timeout);
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
