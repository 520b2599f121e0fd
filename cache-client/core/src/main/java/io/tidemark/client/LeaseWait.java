package io.tidemark.client;

import io.tidemark.client.CacheObserver.Incident;
import io.tidemark.client.store.Cell;
import io.tidemark.client.store.Leases;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One {@link Fill}'s wait for other instances' loads, which ends at the source if it must. */
final class LeaseWait {
  /** The holder's message is lost if our subscription is, so we also ask again, ever less often. */
  private static final Duration FIRST_RECHECK = Duration.ofMillis(50);

  private static final Duration LAST_RECHECK = Duration.ofMillis(400);

  /** Holders that leave no value, as with one too large for Redis, are not queued behind. */
  private static final int MAX_HANDOVERS = 2;

  private final CacheState<?, ?> cache;

  /**
   * The other instance may be waiting for us, through a nested read or a call, and neither can
   * tell.
   */
  private volatile boolean impatient;

  private @Nullable Long since;
  private int handovers;
  private long recheckNanos = FIRST_RECHECK.toNanos();

  LeaseWait(CacheState<?, ?> cache, boolean impatient) {
    this.cache = cache;
    this.impatient = impatient;
  }

  /** A loader has begun to wait for the outcome. Any thread may call it. */
  void shorten() {
    impatient = true;
  }

  boolean isOver() {
    return handovers >= MAX_HANDOVERS || nanosLeft() <= 0;
  }

  /** Completes when it is time to ask for the leases again. */
  CompletableFuture<Void> next(Leases.Lease lease, List<Cell> cells) {
    if (since == null) {
      since = cache.instance.now();
      cache.observer.incident(Incident.LEASE_WAIT);
    }
    long wait = Math.min(nanosLeft(), recheckNanos);
    recheckNanos = Math.min(2 * recheckNanos, LAST_RECHECK.toNanos());
    return lease.whenGivenUp(cells, wait).thenAccept(givenUp -> handovers += givenUp ? 1 : 0);
  }

  private long nanosLeft() {
    long limit = cache.settings.loadTimeout().toNanos();
    if (impatient) {
      limit = Math.min(limit, Waiters.PATIENCE.toNanos());
    }
    return since == null ? limit : limit - (cache.instance.now() - since);
  }
}
