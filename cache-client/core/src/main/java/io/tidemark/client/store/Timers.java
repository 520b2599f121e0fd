package io.tidemark.client.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.tidemark.redis.WatchedThreads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An instance's deadlines. Nearly all are cancelled, which a timing wheel does without a lock or a
 * wake-up. Tasks must not block, and are run again if the heap is full.
 */
public final class Timers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Timers.class);
  private static final long TICK_NANOS = MILLISECONDS.toNanos(20);

  private final WatchedThreads thread = new WatchedThreads();
  private final HashedWheelTimer wheel =
      new HashedWheelTimer(thread.named("timer"), TICK_NANOS, NANOSECONDS);
  private volatile boolean closed;

  /**
   * Runs {@code task} after the delay unless {@code work} completes first, or at once if closed.
   */
  public void unless(CompletableFuture<?> work, long delayNanos, Runnable task) {
    try {
      Timeout timeout = wheel.newTimeout(fired -> persist(task), delayNanos, NANOSECONDS);
      var unused = work.whenComplete((result, failure) -> timeout.cancel());
    } catch (IllegalStateException closing) {
      task.run();
    }
  }

  /** Like {@link #unless}, but with no delay left it does not wait for the wheel's next tick. */
  public void within(CompletableFuture<?> work, long delayNanos, Runnable task) {
    if (delayNanos > 0) {
      unless(work, delayNanos, task);
    } else if (!work.isDone()) {
      task.run();
    }
  }

  /** Runs {@code task} at this interval until it returns false, whatever it throws. */
  public void repeat(long intervalNanos, BooleanSupplier task) {
    Runnable round =
        () -> {
          if (wantsAnotherRound(task)) {
            repeat(intervalNanos, task);
          }
        };
    try {
      wheel.newTimeout(fired -> persist(round), intervalNanos, NANOSECONDS);
    } catch (IllegalStateException closing) {
      // Nothing is left to keep alive.
    }
  }

  private static boolean wantsAnotherRound(BooleanSupplier task) {
    try {
      return task.getAsBoolean();
    } catch (Throwable failure) {
      LOG.warn("A periodic task failed, and will run again", failure);
      return true;
    }
  }

  /** Somebody waits for each task, and the wheel would drop one that throws. */
  private void persist(Runnable task) {
    do {
      try {
        task.run();
        return;
      } catch (OutOfMemoryError full) {
        LockSupport.parkNanos(TICK_NANOS);
      }
    } while (!closed);
  }

  /** Whether its thread has ended. */
  public boolean hasStopped() {
    return thread.anyHasEnded();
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
