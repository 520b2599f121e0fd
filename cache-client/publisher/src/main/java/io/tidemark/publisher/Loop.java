package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats a step until it is stopped, whatever the step throws. */
final class Loop {
  /**
   * A step waits no longer than this for work, so that an idle loop shows that it has recovered.
   */
  static final long IDLE_NANOS = SECONDS.toNanos(1);

  private static final Logger log = LoggerFactory.getLogger(InvalidationPublisher.class);
  private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(50);

  interface Step {
    void run() throws InterruptedException;
  }

  private final Step step;
  private final Runnable atEnd;
  private final Thread thread;
  private volatile @Nullable Throwable failure;
  private volatile boolean stopped;
  private long pauseNanos = FIRST_PAUSE_NANOS;

  /** {@code atEnd} runs on the loop's thread, where no interrupt of ours can cut it short. */
  Loop(String name, Step step, Runnable atEnd) {
    this.step = step;
    this.atEnd = atEnd;
    this.thread = new Thread(this::run, name);
    thread.setDaemon(true);
  }

  /** Only the first call does anything. */
  synchronized void start() {
    if (!stopped && thread.getState() == Thread.State.NEW) {
      thread.start();
    }
  }

  void stop(Duration grace) {
    synchronized (this) {
      stopped = true;
      thread.interrupt();
    }
    Threads.join(thread, System.nanoTime() + grace.toNanos());
  }

  /** Present from a step that throws until one that does not, and if the thread has died. */
  Optional<String> problem() {
    Throwable last = failure;
    boolean died = thread.getState() == Thread.State.TERMINATED;
    if (stopped || (last == null && !died)) {
      return Optional.empty();
    }
    return Optional.of(
        "thread " + thread.getName() + (died ? " has died" : " is failing: " + last));
  }

  private void run() {
    while (!stopped) {
      try {
        step.run();
        failure = null;
        pauseNanos = FIRST_PAUSE_NANOS;
      } catch (InterruptedException e) {
        // Only stopping ends the loop.
      } catch (Throwable e) {
        survive(e);
      }
    }
    synchronized (this) {
      Thread.interrupted();
    }
    atEnd.run();
  }

  /** The heap may be full, and then even the first call to a class can throw. */
  private void survive(Throwable thrown) {
    boolean first = failure == null;
    failure = thrown;
    try {
      LockSupport.parkNanos(pauseNanos);
      pauseNanos = Math.min(2 * pauseNanos, IDLE_NANOS);
      if (first && !stopped) {
        log.error("Thread {} failed, and goes on", thread.getName(), thrown);
      }
    } catch (Throwable unlogged) {
      // The publisher's problem says it too.
    }
  }
}
