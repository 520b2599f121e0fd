package io.tidemark.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Lets a pool grow while its queue stands still. Its threads run loaders and callbacks, and may all
 * be waiting for reads whose own steps are in that queue.
 */
final class StallGuard {
  static final Duration INTERVAL = Duration.ofMillis(100);

  private static final int MAX_THREADS = 10_000;

  private final ElasticPool pool;
  private final int usualThreads;
  private @Nullable Runnable oldest;

  StallGuard(ElasticPool pool) {
    this.pool = pool;
    this.usualThreads = pool.getMaximumPoolSize();
  }

  /** Call it once in every {@link #INTERVAL}. */
  @SuppressWarnings("ReferenceEquality")
  void check() {
    Runnable before = oldest;
    oldest = pool.getQueue().peek();
    int threads = pool.getMaximumPoolSize();
    if (oldest != null && oldest == before && pool.getActiveCount() >= threads) {
      pool.resize(Math.min(2 * threads, MAX_THREADS));
    } else if (oldest == null && threads > usualThreads && pool.getActiveCount() < usualThreads) {
      pool.resize(usualThreads);
    }
  }
}
