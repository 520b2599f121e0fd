package io.tidemark.client;

import io.tidemark.protocol.TargetId;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a thread is in the middle of when it reads: a load, a transaction, both or neither. */
record Context(@Nullable RunningLoad<?> load, @Nullable Transaction transaction) {
  static final Context NONE = new Context(null, null);

  static final class Transaction {
    final Snapshot snapshot;
    private final @Nullable Transaction outer;
    volatile boolean written;
    volatile boolean holdsConnection;

    /** The targets that it will invalidate if it commits. */
    volatile @Nullable Predicate<TargetId> changed;

    Transaction(Snapshot snapshot, @Nullable Transaction outer) {
      // An inner scope may be part of the outer one's transaction, and so have its snapshot.
      this.snapshot = outer == null ? snapshot : outer.snapshot;
      this.outer = outer;
      this.written = outer != null && outer.written;
      this.holdsConnection = outer != null && outer.holdsConnection;
      this.changed = outer == null ? null : outer.changed;
    }

    boolean isWithin(Transaction other) {
      return equals(other) || (outer != null && outer.isWithin(other));
    }

    void markWritten() {
      written = true;
      if (outer != null) {
        outer.markWritten();
      }
    }
  }

  /** Whether some load that this thread is part of has only started it, and may not wait for it. */
  boolean isInherited() {
    return load != null && (load.isInherited() || load.call().caller().isInherited());
  }

  boolean holdsConnection() {
    return transaction != null && transaction.holdsConnection;
  }

  /** Whether this thread's transaction has changed what the copy was made from. */
  boolean hasChanged(Copy<?> copy) {
    Predicate<TargetId> changed = transaction == null ? null : transaction.changed;
    return changed != null && copy.targets().stream().anyMatch(changed);
  }

  /** Whether the source may now show this thread data that nobody else can see. */
  boolean isDirty() {
    return transaction != null && transaction.written;
  }

  /**
   * Whether the loads that this thread is inside, each of which holds a turn, can wait for a turn
   * in {@code cache} without risk of deadlock. They can unless its loaders have been seen to read
   * theirs.
   *
   * @param countItself whether being inside a load of {@code cache} itself is such a risk
   */
  boolean mayWaitFor(CacheState<?, ?> cache, boolean countItself) {
    boolean safe = true;
    for (RunningLoad<?> outer = load; outer != null; outer = outer.call().caller().load()) {
      CacheState<?, ?> holder = outer.call().cache();
      if (countItself || !holder.equals(cache)) {
        safe &= cache.instance.waits.tryWait(holder.node, cache.node);
      }
    }
    return safe;
  }

  /** A value expires with its parts, so refreshing it gains nothing unless they are refreshed. */
  boolean isRefreshLimitedBy(Copy<?> part) {
    Long replacing = load == null ? null : load.call().replacing();
    return replacing != null && !part.outlasts(replacing);
  }
}
