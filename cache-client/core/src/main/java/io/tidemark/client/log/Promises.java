package io.tidemark.client.log;

import io.tidemark.protocol.Frame;
import io.tidemark.protocol.TargetId;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Which invalidations an {@code await} may have promised to a caller, in a region with a {@code
 * sourceLag}. A target's newest frame cannot tell us, since an older one may be promised while that
 * is still in its window. So frames wait here, and then go into a second table.
 */
final class Promises {
  /** Past this, frames count as promised early, which costs loads and nothing else. */
  private static final int MAX_WAITING_TARGETS = 50_000;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Waiting(long seq, long[] hashes) {}

  private final Queue<Waiting> waiting =
      new PriorityQueue<>(Comparator.comparingLong(Waiting::seq));
  private int waitingTargets;

  /** Made on first use, so that a region without lag does not pay for it. */
  private volatile @Nullable NewestTable promised;

  private volatile long newest;

  /** No write acknowledged later than this has been promised. */
  long newest() {
    return newest;
  }

  /** Whether one of the value's targets has a promised invalidation that the value may lack. */
  boolean concern(Stamped value) {
    NewestTable table = promised;
    return table != null
        && value.targets().stream()
            .anyMatch(target -> table.namedAfter(target.hash(), value.stamp));
  }

  synchronized void show(Frame frame) {
    if (frame.sourceLag() > 0 && !frame.targets().isEmpty()) {
      waiting.add(
          new Waiting(frame.seq(), frame.targets().stream().mapToLong(TargetId::hash).toArray()));
      waitingTargets += frame.targets().size();
      release(frame.seq() - frame.sourceLag());
    }
  }

  /** {@code frame} is the latest that may hold the event. */
  synchronized void make(long acknowledgedBy, long frame) {
    release(frame);
    newest = Math.max(newest, acknowledgedBy);
  }

  private void release(long through) {
    while (!waiting.isEmpty()
        && (waiting.element().seq <= through || waitingTargets > MAX_WAITING_TARGETS)) {
      NewestTable table = promised != null ? promised : new NewestTable();
      Waiting frame = waiting.remove();
      for (long hash : frame.hashes) {
        table.record(hash, frame.seq);
      }
      waitingTargets -= frame.hashes.length;
      promised = table;
    }
  }
}
