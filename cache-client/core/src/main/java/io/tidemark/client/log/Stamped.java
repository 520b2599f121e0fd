package io.tidemark.client.log;

import io.tidemark.protocol.TargetId;
import java.util.Arrays;
import java.util.List;

/** What decides whether a value has been invalidated: its targets, and how old its data is. */
public class Stamped {
  private final List<TargetId> targets;
  private final long loadedAt;

  /** When the source was asked, which is later than the data's age if a replica answered. */
  private final Age asked;

  /** The targets' hashes side by side, so that a check reads one cache line. */
  final long[] hashes;

  /** The mark fetched along with the entry. Never a later one: purges do not reach L1. */
  final long mark;

  /** Rises to {@code vouched} with each check passed. Threads may race: any such value is true. */
  volatile long stamp;

  /** The log's version at the last check passed. */
  volatile long checkedVersion = -1;

  /** For data that was current when it was read. {@code loadedAt} is on the local clock. */
  public Stamped(List<TargetId> targets, long stamp, long mark, long loadedAt) {
    this(targets, new Age(stamp, loadedAt), new Age(stamp, loadedAt), mark);
  }

  public Stamped(List<TargetId> targets, Age data, Age asked, long mark) {
    this.targets = targets;
    this.stamp = data.stamp();
    this.loadedAt = data.local();
    this.asked = asked;
    this.mark = mark;
    long[] all = new long[targets.size()];
    int count = 0;
    for (TargetId target : targets) {
      if (!target.isCache()) {
        all[count++] = target.hash();
      }
    }
    this.hashes = Arrays.copyOf(all, count);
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

  /** A value that has been checked since is as good as one asked for then. */
  public final Age asked() {
    long checked = stamp;
    return checked > asked.stamp() ? new Age(checked, asked.local()) : asked;
  }

  final long askedAt() {
    return asked.local();
  }
}
