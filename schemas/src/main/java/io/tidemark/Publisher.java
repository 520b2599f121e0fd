package io.tidemark;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A way to publish events, which lets a read service invalidate without depending on Kafka. */
public interface Publisher {
  Namespace namespace();

  /** Does not block. The future completes, in bounded time, once Kafka has the event. */
  CompletableFuture<Receipt> publish(Invalidation invalidation);

  /**
   * Why events cannot be delivered, while the reason is one that waiting will not cure: Kafka
   * refuses them, or one of the publisher's threads is failing. An outage of Kafka is not such a
   * reason. Does not block.
   */
  default Optional<String> problem() {
    return Optional.empty();
  }
}
