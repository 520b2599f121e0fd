package io.tidemark.invalidator.inspect;

import java.time.Duration;

/** The time that one look inside one Redis may take. */
record Deadline(long at) {
  private static final Duration LIMIT = Duration.ofSeconds(3);

  static Deadline fromNow() {
    return new Deadline(System.nanoTime() + LIMIT.toNanos());
  }

  boolean hasPassed() {
    return System.nanoTime() - at > 0;
  }
}
