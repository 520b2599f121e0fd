package io.tidemark.client;

import io.tidemark.client.CacheObserver.Result;
import io.tidemark.client.log.LogSync;
import io.tidemark.client.store.Cell;
import io.tidemark.protocol.TargetId;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One attempt to get a key from L2 or the source. One caller leads it, and others wait for it. */
final class Flight<K, V> {
  /**
   * How a flight ended. With neither a copy nor a failure, it was given up.
   *
   * @param goodAt the copy suits any read that began before this local time, even if it has been
   *     invalidated since
   * @param shared false if the outcome concerns the leader alone, and the others must try again
   */
  record Outcome<V>(
      @Nullable Copy<V> copy,
      @Nullable Throwable failure,
      Result source,
      long goodAt,
      boolean shared) {
    static <V> Outcome<V> givenUp() {
      return new Outcome<>(null, null, Result.MISS, 0, false);
    }

    static <V> Outcome<V> failed(Throwable failure, boolean shared) {
      return new Outcome<>(null, failure, Result.FAILURE, 0, shared);
    }
  }

  final K key;
  final Cell cell;
  final Fill<K, V> leader;
  final CompletableFuture<Outcome<V>> outcome = new CompletableFuture<>();

  /** The copy that is due for replacement, if this is a refresh and its caller has a value. */
  final @Nullable Copy<V> refreshes;

  /** An expired copy to fall back on. */
  volatile @Nullable Copy<V> stale;

  /** The call of the loader, once there has been one. */
  volatile @Nullable RunningLoad<K> load;

  private final CacheState<K, V> cache;
  private final AtomicBoolean joined = new AtomicBoolean();

  Flight(
      CacheState<K, V> cache, K key, TargetId id, Fill<K, V> leader, @Nullable Copy<V> refreshes) {
    this.cache = cache;
    this.key = key;
    this.cell = new Cell(id);
    this.leader = leader;
    this.refreshes = refreshes;
    this.stale = refreshes;
  }

  /** Should the leader's thread die without a word, those who wait go on without it. */
  void join() {
    if (joined.compareAndSet(false, true)) {
      long patience = 4 * cache.settings.loadTimeout().plus(cache.instance.redisTimeout).toNanos();
      cache.instance.timers.unless(outcome, patience, () -> land(Outcome.givenUp()));
    }
  }

  /** The flight before this one may have landed since its leader missed L1. */
  void landFromL1() {
    Copy<V> copy = cache.local.policy().getIfPresentQuietly(key);
    if (copy == null) {
      return;
    }
    long now = cache.instance.now();
    if (copy.isKept(now) && cache.serves(copy, now, 0)) {
      land(new Outcome<>(copy, null, Result.L1, now, true));
    } else {
      stale = copy;
    }
  }

  /** Lands if Redis's last reply brought a value that will do. Returns whether it has landed. */
  boolean landFromL2(long now) {
    Cell.Found found = cell.take();
    LogSync.Region region = cache.instance.sync.region();
    if (found == null || region == null || outcome.isDone()) {
      return outcome.isDone();
    }
    Copy<V> copy = cache.copies.fromEntry(cell.key(), found, region.clock(), now);
    // Judged now, not when it was asked for: an invalidation may have overtaken the reply.
    if (copy == null || !cache.serves(copy, now, cache.settings.staleNanos())) {
      return false;
    }
    boolean enough =
        refreshes != null
            ? copy.outlasts(refreshes.expiresAt) && !copy.isExpired(now)
            : !copy.isExpired(now - cache.settings.staleWhileRevalidate().toNanos());
    if (enough) {
      cache.coldSpell.end();
      cache.local.put(key, copy);
      land(new Outcome<>(copy, null, Result.L2, now, true));
    } else {
      stale = copy;
    }
    return enough;
  }

  /**
   * Whether the failure still speaks for the source at {@code arrived}. "No such row" is data too,
   * and a loader that throws may not have named its tags, so any invalidation since it began
   * counts.
   */
  boolean failureSuits(Throwable failure, long arrived) {
    RunningLoad<K> failed = load;
    if (failed == null || failure instanceof SourceUnavailableException) {
      return true;
    }
    Snapshot before = failed.call().snapshot();
    return arrived - before.takenAt() < 0
        || (cache.instance.applied.version() == before.logVersion()
            && before.replica().stamp() >= cache.instance.applied.receipts().promised()
            && cache.instance.sync.bounds(before.replica().local(), arrived));
  }

  /** For a flight that brought no value: that absence, with what is known of its tags. */
  Copy<V> absence(Context reader) {
    RunningLoad<K> failed = load;
    if (failed != null) {
      failed.end();
    }
    Lineage lineage =
        failed != null ? failed.lineageOf(key) : new Lineage(cache.instance.snapshot(reader));
    return cache.copies.fromLoad(cell.key(), null, lineage, 0, cache.instance.now()).copy();
  }

  void land(Outcome<V> result) {
    cache.flights.remove(cell.key(), this);
    outcome.complete(result);
  }
}
