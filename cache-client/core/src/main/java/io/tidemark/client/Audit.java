package io.tidemark.client;

import io.tidemark.Target;
import io.tidemark.Text;
import io.tidemark.client.CacheObserver.Verdict;
import io.tidemark.client.Shield.Attempt;
import io.tidemark.protocol.InstanceReport.Audited;
import io.tidemark.protocol.InstanceReport.Mismatch;
import io.tidemark.protocol.TargetId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reloads a sample of hits, to find values that no invalidation reaches.
 *
 * <p>A value that differs from the source proves nothing yet: its invalidation may be on its way,
 * or not even published. It is a mismatch only if it is still valid once this instance has applied
 * every event from up to {@code maxStaleness} after the reload.
 */
final class Audit<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Audit.class);
  private static final Duration SPACING = Duration.ofMillis(100);
  private static final Duration REVIEW_INTERVAL = Duration.ofMillis(200);
  private static final String HIDDEN = "(hidden without showKeys)";
  private static final int MAX_RELOADS = 2;
  private static final int MAX_SUSPECTS = 1000;

  private final CacheState<K, V> cache;
  private final Instance instance;
  private final AtomicLong nextAt;
  private final Semaphore reloads = new Semaphore(MAX_RELOADS);
  private final Semaphore suspects = new Semaphore(MAX_SUSPECTS);
  private final LongAdder consistent = new LongAdder();
  private final LongAdder mismatched = new LongAdder();
  private volatile @Nullable Mismatch lastMismatch;

  Audit(CacheState<K, V> cache) {
    this.cache = cache;
    this.instance = cache.instance;
    this.nextAt = new AtomicLong(instance.now());
  }

  /** Whether this hit is to be audited. However many are sampled, the source gets ten a second. */
  boolean picks(Copy<V> copy) {
    if (ThreadLocalRandom.current().nextDouble() >= cache.settings.audit()) {
      return false;
    }
    long now = instance.now();
    long next = nextAt.get();
    // A replica may not have caught up with a young value, and would seem to contradict it.
    return now - next >= 0
        && copy.wasLoadedBy(instance.snapshot(Context.NONE).replica().local())
        && nextAt.compareAndSet(next, now + SPACING.toNanos());
  }

  /** Returns at once. */
  void check(K key, Copy<V> copy, AsyncBulkLoader<K, V> loader) {
    try {
      instance.refreshers.execute(() -> reload(key, copy, loader));
    } catch (RejectedExecutionException busy) {
      tally(Verdict.INCONCLUSIVE);
    }
  }

  Audited report() {
    return new Audited(cache.settings.name(), consistent.sum(), mismatched.sum(), lastMismatch);
  }

  private void reload(K key, Copy<V> copy, AsyncBulkLoader<K, V> loader) {
    Permits.Permit turn = cache.shield.tryAdmit();
    if (turn == null) {
      return;
    }
    if (!reloads.tryAcquire()) {
      turn.release();
      return;
    }
    RunningLoad<K> load = RunningLoad.uncached(cache, Set.of(key), instance.snapshot(Context.NONE));
    CompletableFuture<Attempt<Map<K, ? extends V>>> result = new CompletableFuture<>();
    Context outside = instance.enter(load.context());
    try {
      cache.shield.call(Set.of(key), () -> loader.load(Set.of(key), load), result);
    } finally {
      instance.enter(outside);
    }
    var unused =
        result
            .whenComplete(
                (attempt, never) -> {
                  load.end();
                  turn.release();
                  reloads.release();
                })
            .thenAcceptAsync(attempt -> compare(key, copy, attempt.value()), instance.refreshers);
  }

  private void compare(K key, Copy<V> copy, @Nullable Map<K, ? extends V> reloaded) {
    if (reloaded == null) {
      tally(Verdict.INCONCLUSIVE);
      return;
    }
    String difference = cache.copies.difference(reloaded.get(key), copy.value());
    if (difference == null) {
      tally(Verdict.CONSISTENT);
    } else if (suspects.tryAcquire()) {
      long deadline = instance.now() + instance.maxStaleness.toNanos();
      Target.Key target = cache.target(key);
      instance.timers.repeat(
          REVIEW_INTERVAL.toNanos(), () -> !settle(target, copy, difference, deadline));
    } else {
      tally(Verdict.INCONCLUSIVE);
    }
  }

  /** Returns false if it is too early to say. */
  private boolean settle(Target.Key key, Copy<V> copy, String difference, long deadline) {
    long now = instance.now();
    // In this order: what makes the instance current may bring the invalidation.
    boolean overdue = now - instance.sync.staleness(now).toNanos() - deadline >= 0;
    if (!instance.applied.recheck(copy) || instance.sync.isBlind(now)) {
      tally(Verdict.INCONCLUSIVE);
    } else if (overdue) {
      accuse(key, copy, difference);
    } else {
      return false;
    }
    suspects.release();
    return true;
  }

  private void accuse(Target.Key key, Copy<V> copy, String difference) {
    List<String> tags =
        copy.targets().stream()
            .map(TargetId::target)
            .filter(Target.Tag.class::isInstance)
            .map(tag -> ((Target.Tag) tag).name())
            .toList();
    // Tags are often made of the key.
    Mismatch mismatch =
        cache.settings.showKeys() ? new Mismatch(key.key(), tags) : new Mismatch(HIDDEN, List.of());
    lastMismatch = mismatch;
    tally(Verdict.MISMATCH);
    LOG.warn(
        "Audit mismatch in cache {}, key {}: value{} differs from the source, and nothing"
            + " invalidated the key or its {} tags {}. Is a tag or an invalidation missing?",
        Text.quote(key.cache()),
        Text.quote(mismatch.key()),
        difference,
        tags.size(),
        mismatch.tags().stream().map(Text::quote).toList());
  }

  private void tally(Verdict verdict) {
    if (verdict != Verdict.INCONCLUSIVE) {
      (verdict == Verdict.CONSISTENT ? consistent : mismatched).increment();
    }
    cache.observer.audit(verdict);
  }
}
