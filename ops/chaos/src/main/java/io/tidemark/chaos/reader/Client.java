package io.tidemark.chaos.reader;

import io.tidemark.Receipt;
import io.tidemark.chaos.history.Journal.Served;
import io.tidemark.client.Health;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The cache on trial, in every form of read. */
interface Client extends AutoCloseable {
  Row get(int row);

  Row getAsync(int row);

  /** Through a cached page that names no tag, and is built from the cached row. */
  Row getNested(int row);

  /** The rows must be of one cache. */
  Map<Integer, Row> getAll(List<Integer> rows);

  @Nullable Row getIfPresent(int row);

  /** Reads a key that has never been read, with a tag that has never been used. */
  void getUnique(String key);

  CompletableFuture<Void> await(Receipt receipt);

  /** Null if this cache says nothing of what it has applied. */
  @Nullable Health health();

  Served served();

  @Override
  void close();
}
