package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/**
 * Fails events whose time is up, wherever they are stuck. All have the same timeout, so a new event
 * is never due before this thread next wakes, and publishing need not wake it.
 */
final class Deadlines {
  private final Backlog backlog;
  private final Failures failures;
  private final Duration timeout;
  private final Thread thread;

  Deadlines(String threadName, Backlog backlog, Failures failures, Duration timeout) {
    this.backlog = backlog;
    this.failures = failures;
    this.timeout = timeout;
    this.thread = Threads.daemon(threadName, this::run);
  }

  void start() {
    thread.start();
  }

  void stop(Duration grace) {
    thread.interrupt();
    Threads.join(thread, System.nanoTime() + grace.toNanos());
  }

  private void run() {
    try {
      while (true) {
        Publication oldest = backlog.oldestUnsettled();
        long age = oldest == null ? 0 : System.nanoTime() - oldest.startedNanos;
        if (oldest != null && age >= timeout.toNanos()) {
          backlog.fail(oldest, failures.timedOut(oldest, timeout));
        } else {
          NANOSECONDS.sleep(timeout.toNanos() - age);
        }
      }
    } catch (InterruptedException stopped) {
      // Closing has settled every event.
    }
  }
}
