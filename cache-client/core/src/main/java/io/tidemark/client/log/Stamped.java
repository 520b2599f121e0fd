package io.tidemark.client.log;

import io.tidemark.protocol.TargetId;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;

/** What decides whether a value has been invalidated: its targets, and how old its data is. */
public class Stamped {
  private static final VarHandle CHECKED_VERSION;

  static {
    try {
      CHECKED_VERSION =
          MethodHandles.lookup().findVarHandle(Stamped.class, "checkedVersion", long.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private final List<TargetId> targets;
  private final long loadedAt;

  /** When the source was asked, which is later than the data's age if a replica answered. */
  private final Age asked;

  /** The targets' hashes side by side, so that a check reads one cache line. */
  final long[] hashes;

  /** See {@link Suspects#slotsOf}. */
  final long slots;

  /** The mark fetched along with the entry. Never a later one: purges do not reach L1. */
  final long mark;

  /** Rises to {@code vouched} with each check passed. Threads may race: any such value is true. */
  volatile long stamp;

  /** The log's version at the last check passed. Threads may race here too. */
  @SuppressWarnings({"UnusedVariable", "FieldCanBeFinal"}) // Used through its handle.
  private long checkedVersion = -1;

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
    this.slots = Suspects.slotsOf(hashes);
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

  // Opaque, since a volatile write would stall the hit, and no other field depends on this one.
  final long checkedVersion() {
    return (long) CHECKED_VERSION.getOpaque(this);
  }

  final void passedAt(long version) {
    CHECKED_VERSION.setOpaque(this, version);
  }

  final long askedAt() {
    return asked.local();
  }
}
