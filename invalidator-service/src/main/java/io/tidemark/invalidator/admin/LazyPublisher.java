package io.tidemark.invalidator.admin;

import io.tidemark.Namespace;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.publisher.InvalidationPublisher;
import org.jspecify.annotations.Nullable;

/** A publisher that costs no thread and no connection until an operator first invalidates. */
public final class LazyPublisher implements AutoCloseable {
  private final Brokers brokers;
  private final Namespace namespace;
  private @Nullable InvalidationPublisher publisher;

  public LazyPublisher(Brokers brokers, Namespace namespace) {
    this.brokers = brokers;
    this.namespace = namespace;
  }

  synchronized InvalidationPublisher get() {
    if (publisher == null) {
      try {
        publisher = brokers.newPublisher(namespace);
      } catch (IllegalArgumentException e) {
        // Its message may quote a property's value.
        throw new Refusal(
            503, "kafka.properties do not suit a publisher, which is always idempotent");
      }
    }
    return publisher;
  }

  @Override
  public synchronized void close() {
    if (publisher != null) {
      publisher.close();
    }
  }
}
