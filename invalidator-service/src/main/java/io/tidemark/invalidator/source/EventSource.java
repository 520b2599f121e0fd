package io.tidemark.invalidator.source;

import java.util.List;

/** A namespace's events, as one thread reads them. */
public interface EventSource extends AutoCloseable {
  /** Where the topic ends now for a reader of committed records. Creates it if it is missing. */
  Checkpoint stableEnd();

  /** Reads on from {@code checkpoint}, in this many partitions. */
  void seek(Checkpoint checkpoint, int partitions);

  /**
   * The next events, in order within each partition; none if none arrive within a moment.
   *
   * @throws HistoryLostException if Kafka no longer has them
   */
  List<Event> poll();

  /** Whether Kafka has answered a fetch for every partition, and had nothing more. */
  boolean isCurrent();

  /** From any thread: ends the wait in {@link #poll}. */
  void wake();

  @Override
  void close();
}
