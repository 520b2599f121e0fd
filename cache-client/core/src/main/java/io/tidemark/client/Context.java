package io.tidemark.client;

import org.jspecify.annotations.Nullable;

/** What a thread is in the middle of when it reads: a load, a transaction, both or neither. */
record Context(@Nullable RunningLoad<?> load, @Nullable Transaction transaction) {
  static final Context NONE = new Context(null, null);

  static final class Transaction {
    final Snapshot snapshot;
    private final @Nullable Transaction outer;
    volatile boolean written;
    volatile boolean holdsConnection;

    Transaction(Snapshot snapshot, @Nullable Transaction outer) {
      // An inner scope may be part of the outer one's transaction, and so have its snapshot.
      this.snapshot = outer == null ? snapshot : outer.snapshot;
      this.outer = outer;
      this.written = outer != null && outer.written;
      this.holdsConnection = outer != null && outer.holdsConnection;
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

  boolean holdsConnection() {
    return transaction != null && transaction.holdsConnection;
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
