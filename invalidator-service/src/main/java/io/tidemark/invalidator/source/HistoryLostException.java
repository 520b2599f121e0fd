package io.tidemark.invalidator.source;

import java.util.Map;

/** Kafka cannot continue from where we were: the records were deleted or replaced. */
public final class HistoryLostException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Map<Integer, Long> offsets;

  /** {@code offsets} has, for each such partition, the offset that we asked for. */
  public HistoryLostException(Map<Integer, Long> offsets) {
    super("Kafka no longer has the records at these partitions and offsets: " + offsets);
    this.offsets = offsets;
  }

  public Map<Integer, Long> offsets() {
    return offsets;
  }

  /** False if the log is already past them, as when another replica carried on without us. */
  public boolean affects(Checkpoint applied) {
    return offsets.entrySet().stream()
        .anyMatch(lost -> applied.position(lost.getKey()).offset() <= lost.getValue());
  }
}
