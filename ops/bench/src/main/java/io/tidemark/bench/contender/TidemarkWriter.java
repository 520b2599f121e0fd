package io.tidemark.bench.contender;

import io.tidemark.Receipt;
import io.tidemark.publisher.InvalidationPublisher;
import java.util.concurrent.CompletableFuture;

/** A write service on Tidemark's publisher, with default settings. */
public record TidemarkWriter(InvalidationPublisher publisher, String cache) implements Writer {
  @Override
  public CompletableFuture<Receipt> invalidate(String key) {
    return publisher.invalidateKey(cache, key);
  }

  @Override
  public void close() {
    publisher.close();
  }
}
