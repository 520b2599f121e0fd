package io.tidemark.bench.scenario;

import java.time.Duration;
import java.util.concurrent.CancellationException;

/** The scenarios' clock. */
final class Time {
  private Time() {}

  static double millis(long nanos) {
    return nanos / 1e6;
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  static void sleep(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }
}
