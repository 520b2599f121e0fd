package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.Publisher;
import io.tidemark.Receipt;
import io.tidemark.client.log.LogSync;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.ReservedTags;
import io.tidemark.protocol.TargetId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stands in for Kafka, the invalidator and Redis: each event is at once the log's next frame. */
final class InMemoryLog implements Publisher {
  private final Namespace namespace;
  private @Nullable LogSync follower;
  private long seq;
  private long opened;

  InMemoryLog(Namespace namespace) {
    this.namespace = namespace;
  }

  synchronized void feed(LogSync follower) {
    this.follower = follower;
  }

  @Override
  public Namespace namespace() {
    return namespace;
  }

  @Override
  public synchronized CompletableFuture<Receipt> publish(Invalidation invalidation) {
    List<TargetId> targets =
        ReservedTags.withImplied(invalidation.targets().stream().map(TargetId::of).toList());
    seq++;
    if (targets.contains(TargetId.EVERYTHING)) {
      opened = seq;
    }
    requireNonNull(follower).hear(new Frame(seq, seq - 1, seq, opened, 0, targets, List.of(seq)));
    if (invalidation.mistake().isPresent()) {
      return CompletableFuture.failedFuture(
          new IllegalArgumentException(invalidation.mistake().get()));
    }
    return CompletableFuture.completedFuture(new Receipt(namespace, 0, seq, seq));
  }
}
