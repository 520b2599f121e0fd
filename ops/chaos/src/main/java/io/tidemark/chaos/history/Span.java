package io.tidemark.chaos.history;

/** A stretch of time. */
public record Span(long from, long to) {
  public long nanos() {
    return to - from;
  }

  boolean contains(long time) {
    return from <= time && time <= to;
  }

  long overlap(Span other) {
    return Math.max(0, Math.min(to, other.to) - Math.max(from, other.from));
  }
}
