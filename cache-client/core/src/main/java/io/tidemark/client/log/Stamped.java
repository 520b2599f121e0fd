package io.tidemark.client.log;

import io.tidemark.protocol.TargetId;
import java.util.List;

/** What decides whether a value has been invalidated: its targets, and how old its data is. */
public class Stamped {
  private final List<TargetId> targets;
  private final long loadedAt;

  /** The targets' hashes side by side, so that a check reads one cache line. */
  final long[] hashes;

  /** The mark fetched along with the entry. Never a later one: purges do not reach L1. */
  final long mark;

  /** Rises to {@code vouched} with each check passed. Threads may race: any such value is true. */
  volatile long stamp;

  /** The log's version at the last check passed. */
  volatile long checkedVersion = -1;

  /** {@code loadedAt} is on the local clock, and no later than when the source was read. */
  public Stamped(List<TargetId> targets, long stamp, long mark, long loadedAt) {
    this.targets = targets;
    this.stamp = stamp;
    this.mark = mark;
    this.loadedAt = loadedAt;
    this.hashes = targets.stream().filter(id -> !id.isCache()).mapToLong(TargetId::hash).toArray();
  }

  public final List<TargetId> targets() {
    return targets;
  }

  public final long stamp() {
    return stamp;
  }

  public final long loadedAt() {
    return loadedAt;
  }
}
