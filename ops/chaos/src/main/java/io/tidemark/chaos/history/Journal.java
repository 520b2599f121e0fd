package io.tidemark.chaos.history;

import java.util.List;
import java.util.Map;

/**
 * What one instance's callers saw.
 *
 * @param loads for each row that is read far more often than it changes, the reads of the source
 */
public record Journal(
    String instance,
    List<Reads> reads,
    List<Await> awaits,
    List<Claim> claims,
    List<Failure> failures,
    List<Span> slowReads,
    Map<Integer, Long> loads,
    Served served) {

  /**
   * One thread's successive reads of a row that all returned one version. If any of them was stale
   * then so was the last, so its start stands for them all.
   *
   * @param audit whether they were made after every fault had healed and every write was in
   */
  public record Reads(
      int row, int version, long count, long firstEnd, long lastStart, boolean audit) {}

  /** An {@code await} of a write's receipt that returned normally. */
  public record Await(int version, long returned) {}

  /**
   * The instance's health said, by the time {@code made}, that it had applied all that was
   * acknowledged before {@code upTo}. Both rise from one claim to the next.
   */
  public record Claim(long made, long upTo) {}

  /** An exception that reached a reader. */
  public record Failure(long at, String exception) {}

  /** The client's own count of what answered, nested reads included. Reported, and never judged. */
  public record Served(long l1, long l2, long loads) {
    public static final Served NONE = new Served(0, 0, 0);

    public Served plus(Served other) {
      return new Served(l1 + other.l1, l2 + other.l2, loads + other.loads);
    }
  }
}
