package io.tidemark.invalidator.work;

/** Work that a {@link Worker} repeats until the service stops. */
public interface Job {
  /** Does a little, and waits if there is nothing to do. After an exception it is called again. */
  void step() throws InterruptedException;

  /** Runs on the job's own thread, after the last step. */
  default void finish() {}
}
