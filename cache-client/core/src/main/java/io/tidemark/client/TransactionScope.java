package io.tidemark.client;

/**
 * A database transaction on this thread. Loaders inside it read its snapshot, so their values count
 * as read when it was opened. Open it just before the transaction begins.
 */
public interface TransactionScope extends AutoCloseable {
  /**
   * Call before the transaction first writes. From then on its reads go to their loaders, and what
   * they return is neither cached nor shared, since it may be rolled back.
   */
  void markWritten();

  @Override
  void close();
}
