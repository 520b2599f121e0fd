package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** Waits for the publisher's threads. */
final class Threads {
  private Threads() {}

  /** Waits for {@code thread} to end. An interrupt is kept for later: the wait is short. */
  static boolean join(Thread thread, long deadlineNanos) {
    boolean interrupted = false;
    while (thread.isAlive() && deadlineNanos - System.nanoTime() > 0) {
      try {
        NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return !thread.isAlive();
  }
}
