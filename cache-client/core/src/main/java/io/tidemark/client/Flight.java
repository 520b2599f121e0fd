package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.CacheObserver.Result;
import io.tidemark.client.log.LogSync;
import io.tidemark.client.store.Cell;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One attempt to get a key from L2 or the source. One caller leads it, and others wait for it. */
final class Flight<K, V> {
  final K key;
  final Object localKey;
  final Cell cell;
  final Fill<K, V> leader;
  final CompletableFuture<Outcome<V>> outcome = new CompletableFuture<>();

  /** The copy that is due for replacement, if this is a refresh and its caller has a value. */
  final @Nullable Copy<V> refreshes;

  /** An expired copy to fall back on. */
  volatile @Nullable Copy<V> stale;

  /** A valid copy that the leader did not accept. */
  volatile @Nullable Copy<V> rejected;

  /** The call of the loader, once there has been one. */
  volatile @Nullable RunningLoad<K> load;

  private final CacheState<K, V> cache;
  private final AtomicReference<@Nullable Waiters<V>> waiters = new AtomicReference<>();

  Flight(CacheState<K, V> cache, Want<K, V> want, Fill<K, V> leader, @Nullable Copy<V> refreshes) {
    this.cache = cache;
    this.key = want.key;
    this.localKey = want.localKey;
    this.cell = new Cell(want.idIn(cache));
    this.rejected = want.rejected;
    this.leader = leader;
    this.refreshes = refreshes;
    this.stale = refreshes;
  }

  /** Made for the first, since most flights have none. */
  Waiters<V> waiters() {
    if (waiters.get() == null
        && waiters.compareAndSet(null, new Waiters<>(cache.instance.timers))) {
      var unused = outcome.thenAccept(requireNonNull(waiters.get())::serve);
      // Should the leader's thread die without a word, those who wait go on without it.
      long patience = 4 * cache.settings.loadTimeout().plus(cache.instance.redisTimeout).toNanos();
      cache.instance.timers.unless(outcome, patience, () -> land(Outcome.givenUp()));
    }
    return requireNonNull(waiters.get());
  }

  /** A waiter's own load has ended first. Its value serves the other waiters. */
  void overtakenBy(Outcome<V> quicker) {
    if (quicker.copy() != null && quicker.kind() == Outcome.Kind.SHARED) {
      cache.flights.remove(cell.key(), this);
      waiters().serve(quicker);
    }
  }

  /** The flight before this one may have landed since its leader missed L1. */
  void landFromL1() {
    Copy<V> copy = cache.local.policy().getIfPresentQuietly(localKey);
    if (copy == null) {
      return;
    }
    long now = cache.instance.now();
    if (!copy.isKept(now) || !cache.serves(copy, now, 0)) {
      stale = copy;
      return;
    }
    V value = copy.value();
    if (accepts(copy, value)) {
      land(Outcome.found(copy, value, Result.L1, now));
    }
  }

  /** Lands if Redis's last reply brought a value that will do. Returns whether it has landed. */
  boolean landFromL2(long now) {
    Cell.Found found = cell.take();
    LogSync.Region region = cache.instance.sync.region();
    if (found == null || region == null || outcome.isDone()) {
      return outcome.isDone();
    }
    Copies.Decoded<V> decoded = cache.copies.fromEntry(cell.key(), found, region.clock(), now);
    // Judged now, not when it was asked for: an invalidation may have overtaken the reply.
    if (decoded == null
        || !cache.serves(decoded.copy(), now, cache.settings.staleNanos())
        || !accepts(decoded.copy(), decoded.value())) {
      return false;
    }
    Copy<V> copy = decoded.copy();
    boolean enough =
        refreshes != null
            ? copy.outlasts(refreshes.expiresAt) && !copy.isExpired(now)
            : !copy.isExpired(now - cache.settings.staleWhileRevalidate().toNanos());
    if (enough) {
      cache.coldSpell.end();
      cache.local.put(localKey, copy);
      land(Outcome.found(copy, decoded.value(), Result.L2, now));
    } else {
      stale = copy;
    }
    return enough;
  }

  private boolean accepts(Copy<V> copy, @Nullable V value) {
    boolean accepted = leader.reader.accepts(copy, value);
    rejected = accepted ? null : copy;
    return accepted;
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
    return cache
        .copies
        .fromLoad(cell.key(), cache.copies.freeze(null), lineage, 0, cache.instance.now())
        .copy();
  }

  void land(Outcome<V> result) {
    cache.flights.remove(cell.key(), this);
    outcome.complete(result);
  }
}
