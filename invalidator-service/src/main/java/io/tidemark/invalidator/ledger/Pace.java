package io.tidemark.invalidator.ledger;

import io.tidemark.invalidator.source.Checkpoint;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long a {@link Recorder} rests after each batch. */
final class Pace {
  private static final long FAR_BEHIND = 1000;

  /** Unless it is behind, it lets records gather: a transaction for each would cost far more. */
  private static final Duration GATHER = Duration.ofMillis(200);

  private static final int REST_PER_WORK = 19;
  private static final Duration LONGEST_REST = Duration.ofSeconds(10);

  private final boolean embedded;
  private @Nullable Checkpoint lastEnd;
  private long lastSeenAt;

  /** An {@code embedded} database works on the cores that apply and purge the events. */
  Pace(boolean embedded) {
    this.embedded = embedded;
  }

  /** A batch took the ledger {@code from} one place {@code to} another. Times are nanoseconds. */
  record Batch(Checkpoint from, Checkpoint to, long took) {}

  /** The topic was seen to {@code end} there at the time {@code seenAt}. */
  Duration restAfter(Batch batch, Checkpoint end, long seenAt) {
    double arriving = lastEnd == null ? 0 : rate(lastEnd, end, seenAt - lastSeenAt);
    lastEnd = end;
    lastSeenAt = seenAt;
    if (batch.to.recordsBefore(end) < FAR_BEHIND) {
      return GATHER;
    }
    // It would fall behind in this flood even without a rest, and take invalidation with it.
    boolean givesWay = embedded && arriving > rate(batch.from, batch.to, batch.took);
    return Duration.ofNanos(
        givesWay ? Math.min(REST_PER_WORK * batch.took, LONGEST_REST.toNanos()) : 0);
  }

  private static double rate(Checkpoint from, Checkpoint to, long nanos) {
    return (double) from.recordsBefore(to) / Math.max(1, nanos);
  }
}
