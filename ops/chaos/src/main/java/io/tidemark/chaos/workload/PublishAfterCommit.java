package io.tidemark.chaos.workload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.publisher.InvalidationPublisher;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Commits, then publishes until Kafka acknowledges, as the publisher's contract asks. */
public final class PublishAfterCommit implements WritePath {
  private static final Executor AFTER_A_REST = CompletableFuture.delayedExecutor(100, MILLISECONDS);

  private final InvalidationPublisher publisher;
  private volatile boolean closed;

  public PublishAfterCommit(String kafka, String namespace) {
    publisher =
        InvalidationPublisher.builder()
            .kafka(kafka)
            .namespace(namespace)
            // Shorter than an outage, so that publishes do fail.
            .timeout(Duration.ofSeconds(3))
            // These two spread a light load over all partitions, and soon over new ones.
            .property("batch.size", 2_048)
            .property("metadata.max.age.ms", 500)
            .build();
  }

  @Override
  public CompletableFuture<Optional<Receipt>> write(Runnable commit, Target target) {
    commit.run();
    return publish(Invalidation.builder().target(target).build()).thenApply(Optional::of);
  }

  private CompletableFuture<Receipt> publish(Invalidation event) {
    return publisher
        .publish(event)
        .exceptionallyComposeAsync(
            failure -> closed ? CompletableFuture.failedFuture(failure) : publish(event),
            AFTER_A_REST);
  }

  @Override
  public void close() {
    closed = true;
    publisher.close(Duration.ZERO);
  }
}
