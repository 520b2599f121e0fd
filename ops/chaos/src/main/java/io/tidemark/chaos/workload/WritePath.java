package io.tidemark.chaos.workload;

import io.tidemark.Receipt;
import io.tidemark.Target;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** How a write is committed and its invalidation sent. */
public interface WritePath extends AutoCloseable {
  /**
   * Runs {@code commit} on this thread, and sees to it that {@code target} is invalidated.
   *
   * @return completes once the invalidation is acknowledged, with its receipt if this path has any
   */
  CompletableFuture<Optional<Receipt>> write(Runnable commit, Target target);

  @Override
  void close();
}
