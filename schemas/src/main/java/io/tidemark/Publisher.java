package io.tidemark;

import java.util.concurrent.CompletableFuture;

/** A way to publish events, which lets a read service invalidate without depending on Kafka. */
public interface Publisher {
  Namespace namespace();

  /** Does not block. The future completes, in bounded time, once Kafka has the event. */
  CompletableFuture<Receipt> publish(Invalidation invalidation);
}
