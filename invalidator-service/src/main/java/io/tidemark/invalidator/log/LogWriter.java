package io.tidemark.invalidator.log;

import io.tidemark.invalidator.source.Checkpoint;
import org.jspecify.annotations.Nullable;

/** Changes a region's log, each time on condition that its checkpoint is the one expected. */
public interface LogWriter {
  /**
   * The head after a call, whether or not the call changed it.
   *
   * @param checkpoint null if there is no log
   */
  record Outcome(boolean written, long seq, long vouched, @Nullable Checkpoint checkpoint) {}

  /** Changes nothing. */
  Outcome inspect();

  /** Appends a frame, which vouches for {@code vouch} if that is later than the log has. */
  Outcome append(Checkpoint expected, Batch batch, long vouch);

  /** Replaces the log with an empty one at {@code start}. */
  Outcome open(@Nullable Checkpoint expected, Checkpoint start);
}
