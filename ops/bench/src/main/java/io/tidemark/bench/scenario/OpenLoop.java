package io.tidemark.bench.scenario;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Starts work on a fixed schedule, whether or not earlier work has ended. */
final class OpenLoop {
  private final long interval;
  private long due = System.nanoTime();

  OpenLoop(int perSecond) {
    interval = TimeUnit.SECONDS.toNanos(1) / perSecond;
  }

  /**
   * Waits for the next turn, and returns the time from which its latency counts. A turn that is
   * overdue counts from when it was due, so that a stall is charged to all that it held up. One
   * that had to wait counts from waking, since the timer's slack is no contender's cost.
   */
  long awaitTurn() {
    due += interval;
    long now = System.nanoTime();
    if (now - due >= 0) {
      return due;
    }
    for (; now - due < 0; now = System.nanoTime()) {
      LockSupport.parkNanos(due - now);
    }
    return now;
  }
}
