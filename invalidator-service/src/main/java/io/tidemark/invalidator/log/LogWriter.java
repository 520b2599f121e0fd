package io.tidemark.invalidator.log;

import io.tidemark.invalidator.source.Checkpoint;
import org.jspecify.annotations.Nullable;

/** Changes a region's log for one source, on condition that its checkpoint is the one expected. */
public interface LogWriter {
  /**
   * The head after a call, whether or not the call changed it.
   *
   * @param vouched for this source; the log vouches for the least of its sources
   * @param checkpoint null if the log has none for this source
   */
  record Outcome(boolean written, long seq, long vouched, @Nullable Checkpoint checkpoint) {}

  /** Changes nothing. */
  Outcome inspect();

  /** Appends a frame, which vouches for {@code vouch} if that is later than the log has. */
  Outcome append(Checkpoint expected, Batch batch, long vouch);

  /** Replaces the log with an empty one at {@code start}. */
  Outcome open(@Nullable Checkpoint expected, Checkpoint start);
}
