package io.tidemark.invalidator.log;

import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.invalidator.source.Checkpoint.Position;
import io.tidemark.invalidator.source.Event;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.TargetId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The events that have been read and are not yet in the log: at most one poll's worth. */
final class Backlog {
  /** When another replica is this many records ahead, seeking beats reading. */
  private static final long FAR_AHEAD = 20_000;

  private final int partitions;
  private final List<Event> events = new ArrayList<>();
  private Checkpoint applied;

  Backlog(Checkpoint applied, int partitions) {
    this.applied = applied;
    this.partitions = Math.max(partitions, applied.positions().size());
  }

  Checkpoint applied() {
    return applied;
  }

  int partitions() {
    return partitions;
  }

  boolean isEmpty() {
    return events.isEmpty();
  }

  void add(List<Event> read) {
    events.addAll(read);
    dropApplied();
  }

  /** Moves on to the log's checkpoint. Returns false if the source has to seek to it instead. */
  boolean advanceTo(Checkpoint checkpoint) {
    if (!checkpoint.topicId().equals(applied.topicId())
        || checkpoint.positions().size() > partitions) {
      return false;
    }
    for (int partition = 0; partition < partitions; partition++) {
      long ahead = checkpoint.position(partition).offset() - applied.position(partition).offset();
      if (ahead < 0 || ahead > FAR_AHEAD) {
        return false;
      }
    }
    applied = checkpoint;
    dropApplied();
    return true;
  }

  private void dropApplied() {
    events.removeIf(event -> event.offset() < applied.position(event.partition()).offset());
  }

  /** As much as fits in a frame. An event is split only if it would not fit in one by itself. */
  Batch nextBatch() {
    Position[] positions = new Position[partitions];
    Arrays.setAll(positions, applied::position);
    List<TargetId> targets = new ArrayList<>();
    List<Long> fingerprints = new ArrayList<>();
    int count = 0;
    int bytes = 0;
    for (Event event : events) {
      Position at = positions[event.partition()];
      if (event.offset() < at.offset()) {
        continue;
      }
      List<TargetId> all = event.targets();
      int start = event.offset() == at.offset() ? Math.min(at.targetsDone(), all.size()) : 0;
      int end = start;
      boolean first = count == 0;
      while (end < all.size()
          && count < Frame.MAX_TARGETS
          && bytes + all.get(end).encodedSize() <= Frame.MAX_TARGET_BYTES) {
        bytes += all.get(end++).encodedSize();
        count++;
      }
      if (end < all.size()) {
        if (first) {
          targets.addAll(all.subList(start, end));
          positions[event.partition()] = new Position(event.offset(), at.leaderEpoch(), end);
        }
        break;
      }
      targets.addAll(all.subList(start, end));
      if (start == 0 && end > 0) {
        fingerprints.add(event.fingerprint());
      }
      positions[event.partition()] = new Position(event.offset() + 1, event.leaderEpoch(), 0);
    }
    return new Batch(targets, fingerprints, new Checkpoint(applied.topicId(), List.of(positions)));
  }
}
