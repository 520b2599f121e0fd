package io.tidemark.client;

import java.time.Duration;
import java.util.Locale;

/** Checks on the durations that users give. */
final class Durations {
  /** Far below the 292 years at which nanoseconds overflow. */
  private static final Duration MAX = Duration.ofDays(3650);

  private Durations() {}

  static Duration atLeast(Duration min, String setting, Duration value) {
    if (value.compareTo(min) < 0) {
      throw new IllegalArgumentException(
          "%s (%s) must be at least %s".formatted(setting, show(value), show(min)));
    }
    if (value.compareTo(MAX) > 0) {
      throw new IllegalArgumentException(setting + " must be at most ten years");
    }
    return value;
  }

  static Duration positive(String setting, Duration value) {
    return atLeast(Duration.ofMillis(1), setting, value);
  }

  /** As in {@code 10m} or {@code 0.25s}. */
  static String show(Duration duration) {
    return duration.toString().substring(2).toLowerCase(Locale.ROOT);
  }
}
