package io.tidemark.client;

import io.tidemark.Target;
import io.tidemark.client.log.Stamped;
import io.tidemark.client.log.Watches;
import io.tidemark.client.store.Cell;
import io.tidemark.client.store.Leases;
import io.tidemark.protocol.TargetId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A written value whose invalidation has yet to be {@linkplain Integration#publish published}. It
 * holds no resource, and may be dropped.
 */
public final class PendingPut<K, V> {
  private final CacheState<K, V> cache;
  private final K key;
  private final V original;
  private final Frozen<V> value;
  private final Lineage lineage;
  private final List<Target> own;

  /** {@code own} are those of the value's targets that the write itself may name before it. */
  PendingPut(CacheState<K, V> cache, K key, V value, Lineage lineage, List<Target> own) {
    this.cache = cache;
    this.key = key;
    this.original = value;
    this.value = cache.copies.freeze(value);
    this.lineage = lineage;
    this.own = own;
  }

  /** An object of the value, for one caller to keep. Null if it cannot be copied. */
  public @Nullable V value() {
    if (value.copier() != null) {
      return value.copier().get();
    }
    return value.isShareable() ? value.shared() : null;
  }

  /** Whether it has a tag or a part for which {@code test} holds. */
  public boolean dependsOn(Predicate<Target> test) {
    return lineage.targets().stream()
        .map(TargetId::target)
        .anyMatch(target -> !own.contains(target) && test.test(target));
  }

  /** A commit can change an entity after it was put: its version, for one. */
  public boolean isCurrent() {
    return cache.copies.isUnchanged(original, value);
  }

  /**
   * Call before publishing. The watches cover the log from now on, and the ordinary test covers it
   * from the start of the write until now.
   *
   * @param named the targets of the event
   * @param proof completes with whether the log has been applied up to that event
   * @return completes, always normally, once the value has been cached or refused
   */
  CompletableFuture<?> storeAfter(Set<Target> named, CompletableFuture<Boolean> proof) {
    Instance instance = cache.instance;
    List<TargetId> ids = own.stream().filter(named::contains).map(TargetId::of).toList();
    List<Watches.Watch> watches = Lists.map(ids, instance.applied::watch);
    boolean untouched =
        instance.applied.spares(new Stamped(ids, lineage.data(), lineage.asked(), 0));
    // Readers who hear of the event wait for the value, and do not load one that replaces it.
    Leases.Lease lease = instance.leases.newLease();
    var unused = lease.acquire(List.of(new Cell(TargetId.of(cache.target(key)))));
    instance.timers.unless(
        proof,
        WriteThrough.PATIENCE.toNanos(),
        () -> {
          var unusedClose = lease.close();
        });
    return proof
        .thenComposeAsync(
            proven ->
                proven && untouched
                    ? WriteThrough.storeIfAlone(cache, key, value, lineage, watches, lease, 0)
                    : CompletableFuture.allOf(),
            instance.executor)
        .handle(
            (stored, failure) -> {
              watches.forEach(Watches.Watch::close);
              var unusedClose = lease.close();
              return failure == null;
            });
  }
}
