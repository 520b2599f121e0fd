package io.tidemark.chaos.history;

import org.jspecify.annotations.Nullable;

/**
 * A broken promise.
 *
 * @param missed for a stale read, the write that it had to reflect
 */
public record Violation(
    Rule rule, String instance, long at, String what, int row, @Nullable Write missed) {
  static final int NO_ROW = -1;

  /** The guarantees, and one thing that goes without saying. */
  public enum Rule {
    G1,
    G2,
    G3,
    G4,
    G5,
    /** A read returned a version that its row never had. */
    VALUE
  }
}
