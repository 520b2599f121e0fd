package io.tidemark.bench.contender;

import java.util.concurrent.CompletableFuture;

/** A write service's way to invalidate one key of one cache, in every level and instance. */
public interface Writer extends AutoCloseable {
  /** Does not wait. The future completes once Redis or Kafka has taken the invalidation. */
  CompletableFuture<?> invalidate(String key);

  @Override
  void close();
}
