package io.tidemark.invalidator.work;

import java.time.Duration;

/** Work that a {@link Worker} repeats until the service stops. */
public interface Job {
  /** Does a little, and waits if there is nothing to do. After an exception it is called again. */
  void step() throws InterruptedException;

  /** Asked after each step, until it first says yes. The job is not healthy before that. */
  default boolean hasStarted() {
    return true;
  }

  /** How long to wait after an exception. */
  default Duration retryDelay() {
    return Duration.ofMillis(100);
  }

  /** From another thread, at the stop: ends a wait that ignores interrupts. */
  default void abort() {}

  /** Runs on the job's own thread, after the last step. */
  default void finish() {}
}
