package io.tidemark.client;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.client.log.AppliedLog;
import io.tidemark.client.log.Stamped;
import io.tidemark.client.log.Watches;
import io.tidemark.client.store.Leases;
import io.tidemark.client.store.SharedStore.Write;
import io.tidemark.protocol.TargetId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Caches a value that its writer has just committed.
 *
 * <p>The value is stamped before the write, like a load, so its own invalidation would kill it. It
 * is spared only if the log shows that invalidation to have been the key's only one. Of two writers
 * that race, the older sees the other's event, or else is invalidated by it afterwards.
 */
final class WriteThrough {
  /** With the log further behind than this, the next reader loads the value instead. */
  static final Duration PATIENCE = Duration.ofSeconds(1);

  private WriteThrough() {}

  static <K, V, X extends Exception> @Nullable V put(
      CacheState<K, V> cache, K key, Loader<? super K, ? extends V, X> writer) throws X {
    Instance instance = cache.instance;
    instance.requirePublisher();
    if (instance.context().transaction() != null) {
      throw new IllegalStateException(
          "put cannot be used in a transaction scope, because its writer has to commit");
    }
    Target.Key target = cache.target(key);
    TargetId id = TargetId.of(target);
    Invalidation invalidation = Invalidation.builder().target(target).build();
    Snapshot before = instance.snapshot(Context.NONE);
    try (Watches.Watch watch = instance.applied.watch(id)) {
      // It loads no key, so reading the one that it writes is not a cycle.
      RunningLoad<K> load = RunningLoad.uncached(cache, Set.of(), before);
      load.fromPrimary(); // Where else could it have written?
      V value;
      Context outside = instance.enter(load.context());
      try {
        value = writer.load(key, load);
      } catch (Throwable failure) {
        var unused = instance.invalidate(invalidation); // It may have committed all the same.
        throw failure;
      } finally {
        instance.enter(outside);
        load.end();
      }
      long nanos = instance.now() - before.takenAt();
      Instance.Published published = instance.invalidate(invalidation);
      published.receipt().join();
      if (awaitProof(instance, published)) {
        storeIfAlone(
                cache,
                key,
                cache.copies.freeze(value),
                load.lineageOf(key),
                List.of(watch),
                instance.leases.newLease(),
                nanos)
            .join();
      }
      return value;
    }
  }

  /** Call once the write's own event, and every one before it, has been applied. */
  static <K, V> CompletableFuture<Void> storeIfAlone(
      CacheState<K, V> cache,
      K key,
      Frozen<V> value,
      Lineage lineage,
      List<Watches.Watch> watches,
      Leases.Lease lease,
      long nanos) {
    List<Write> writes = new ArrayList<>();
    if (value.isShareable() && restamp(cache, lineage, watches)) {
      TargetId id = TargetId.of(cache.target(key));
      long now = cache.instance.now();
      cache.keep(
          cache.localKey(key), cache.copies.fromLoad(id, value, lineage, nanos, now), writes);
    }
    return cache.store(writes, lease);
  }

  /** Waits until every event acknowledged before ours has been applied, and ours with them. */
  private static boolean awaitProof(Instance instance, Instance.Published published) {
    AppliedLog applied = instance.applied;
    return instance.bounded(published.applied().copy(), PATIENCE).join()
        && instance.bounded(applied.receipts().whenVouched(applied.position()), PATIENCE).join();
  }

  private static boolean restamp(
      CacheState<?, ?> cache, Lineage lineage, List<Watches.Watch> watches) {
    Instance instance = cache.instance;
    // Taken before the checks, so that whatever they miss comes after it.
    long vouched = instance.applied.vouched();
    List<TargetId> others = new ArrayList<>(lineage.targets());
    others.add(TargetId.of(new Target.Cache(cache.settings.name())));
    watches.forEach(watch -> others.remove(watch.target()));
    Stamped asWritten = new Stamped(others, lineage.data(), lineage.asked(), 0);
    if (!instance.applied.spares(asWritten)
        || !watches.stream().allMatch(Watches.Watch::sawOnlyOwnEvent)) {
      return false;
    }
    lineage.restamp(vouched);
    return true;
  }
}
