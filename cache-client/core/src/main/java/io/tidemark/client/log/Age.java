package io.tidemark.client.log;

/**
 * A moment on both clocks.
 *
 * @param stamp on the log's, in microseconds
 * @param local on this process's, in nanoseconds
 */
public record Age(long stamp, long local) {
  /** The earlier of the two, on each clock. */
  public Age oldest(Age other) {
    return new Age(Math.min(stamp, other.stamp), other.local - local < 0 ? other.local : local);
  }
}
