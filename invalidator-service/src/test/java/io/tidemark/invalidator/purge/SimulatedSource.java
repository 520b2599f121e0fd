package io.tidemark.invalidator.purge;

import io.tidemark.Target;
import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.invalidator.source.Event;
import io.tidemark.invalidator.source.EventSource;
import io.tidemark.invalidator.source.HistoryLostException;
import io.tidemark.protocol.TargetId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.Uuid;

/** A database of versioned rows and the topics that announce their changes: the ground truth. */
final class SimulatedSource {
  static final int KEYS = 2;
  static final TargetId CACHE = TargetId.of(new Target.Cache("cache"));
  static final TargetId TAG = TargetId.of(new Target.Tag("tag"));

  /**
   * An acknowledged event. Its fingerprint is its number.
   *
   * @param versions what a reader who has applied it must see at least; 0 for rows it leaves alone
   * @param newestSeq the newest frame that any log had when Kafka acknowledged it
   */
  record Acknowledged(long fingerprint, TargetId target, List<Integer> versions, long newestSeq) {}

  private final int[] rows = {1, 1};
  private final List<Acknowledged> events = new ArrayList<>();

  static TargetId key(int key) {
    return TargetId.of(new Target.Key("cache", "" + key));
  }

  int read(int key) {
    return rows[key];
  }

  void write(Topic through, TargetId target, long newestSeq) {
    List<Integer> versions = new ArrayList<>();
    for (int key = 0; key < KEYS; key++) {
      boolean touched = !target.isKey() || target.equals(key(key));
      versions.add(touched ? ++rows[key] : 0);
    }
    Acknowledged event = new Acknowledged(events.size() + 1L, target, versions, newestSeq);
    events.add(event);
    through.topic.add(event);
  }

  /** The version of {@code key} that these events oblige a reader to see. */
  int required(int key, Predicate<Acknowledged> applied) {
    return events.stream()
        .filter(applied)
        .mapToInt(event -> event.versions.get(key))
        .max()
        .orElse(0);
  }

  /** The namespace's topic in one Kafka cluster. */
  static final class Topic {
    private final List<Acknowledged> topic = new ArrayList<>();
    private int retainedFrom;

    void deleteRecords() {
      retainedFrom = topic.size();
    }

    Checkpoint end() {
      return new Checkpoint(Uuid.ONE_UUID, List.of(new Checkpoint.Position(topic.size(), 0, 0)));
    }

    /** Hands over one event a poll, so that the log can lag behind the topic. */
    EventSource newConsumer() {
      return new EventSource() {
        private int next;

        @Override
        public Checkpoint stableEnd() {
          return end();
        }

        @Override
        public void seek(Checkpoint checkpoint, int partitions) {
          next = (int) checkpoint.position(0).offset();
        }

        @Override
        public List<Event> poll() {
          if (next < retainedFrom) {
            throw new HistoryLostException(Map.of(0, (long) next));
          }
          if (next == topic.size()) {
            return List.of();
          }
          Acknowledged event = topic.get(next);
          return List.of(new Event(0, next++, 0, List.of(event.target), event.fingerprint));
        }

        @Override
        public boolean isCurrent() {
          return next == topic.size();
        }

        @Override
        public void wake() {}

        @Override
        public void close() {}
      };
    }
  }
}
