package io.tidemark.client;

import org.jspecify.annotations.Nullable;

/** What a thread is in the middle of when it reads: a load, a transaction, both or neither. */
record Context(@Nullable RunningLoad<?> load, @Nullable Transaction transaction) {
  static final Context NONE = new Context(null, null);

  static final class Transaction {
    final Snapshot snapshot;
    private final @Nullable Transaction outer;
    volatile boolean written;

    Transaction(Snapshot snapshot, @Nullable Transaction outer) {
      // An inner scope may be part of the outer one's transaction, and so have its snapshot.
      this.snapshot = outer == null ? snapshot : outer.snapshot;
      this.outer = outer;
      this.written = outer != null && outer.written;
    }

    void markWritten() {
      written = true;
      if (outer != null) {
        outer.markWritten();
      }
    }
  }

  /** Whether the source may now show this thread data that nobody else can see. */
  boolean isDirty() {
    return transaction != null && transaction.written;
  }
}
