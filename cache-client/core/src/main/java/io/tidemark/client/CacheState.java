package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.KeyCodec;
import io.tidemark.Target;
import io.tidemark.client.log.LogSync;
import io.tidemark.client.store.Leases;
import io.tidemark.client.store.SharedStore.Write;
import io.tidemark.protocol.InstanceReport.HotKey;
import io.tidemark.protocol.TargetId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** What the reads of one cache share. */
final class CacheState<K, V> {
  final Instance instance;
  final CacheSettings settings;
  final CacheObserver observer;
  final Copies<V> copies;
  final Shield shield;
  final ColdSpell coldSpell = new ColdSpell();
  final LeftBehind leftBehind = new LeftBehind();

  /** Its place in the graph of which caches' loaders read which. */
  final WaitGraph.Node node = new WaitGraph.Node();

  /** L1. Copies carry their own expiry, so that a hit reads the clock once. */
  final Cache<Object, Copy<V>> local;

  final ConcurrentMap<TargetId, Flight<K, V>> flights = new ConcurrentHashMap<>();

  final @Nullable Audit<K, V> audit;

  private final KeyCodec<? super K> keyCodec;
  private final boolean standardKeys;
  private final HotKeys<Object> hotKeys = new HotKeys<>();

  CacheState(
      Instance instance,
      CacheSettings settings,
      KeyCodec<? super K> keys,
      boolean standardKeys,
      ValueCodec<V> values) {
    this.standardKeys = standardKeys;
    this.instance = instance;
    this.settings = settings;
    this.keyCodec = keys;
    this.observer = instance.observerOf(settings.name());
    this.copies = new Copies<>(settings, values, observer);
    this.shield = new Shield(settings, instance.timers, observer);
    this.audit = settings.audit() > 0 ? new Audit<>(this) : null;
    // Caffeine's upkeep takes microseconds; handing it to another thread would cost more.
    Caffeine<Object, Object> builder = Caffeine.newBuilder().executor(Runnable::run);
    this.local =
        settings.localMaxEntries() >= 0
            ? builder.maximumSize(settings.localMaxEntries()).build()
            : builder
                .maximumWeight(settings.localMaxBytes())
                .<Object, Copy<V>>weigher((key, copy) -> copy.weight)
                .build();
  }

  /** What L1 knows a key by. An application's own object could change, or be equal to another's. */
  Object localKey(K key) {
    requireNonNull(key, "key");
    return standardKeys ? key : keyCodec.toText(key);
  }

  void count(Object localKey, CacheObserver.Result result) {
    observer.request(result);
    hotKeys.offer(localKey);
  }

  /** A key can be a secret, so unless the cache says otherwise it goes by its rank. */
  @SuppressWarnings("unchecked")
  List<HotKey> drainHotKeys(double seconds) {
    List<HotKey> found = new ArrayList<>();
    for (Map.Entry<Object, Long> hot : hotKeys.drain()) {
      String name = "#" + (found.size() + 1);
      if (settings.showKeys()) {
        name = standardKeys ? keyCodec.toText((K) hot.getKey()) : (String) hot.getKey();
      }
      found.add(new HotKey(settings.name(), name, Math.round(hot.getValue() / seconds)));
    }
    return found;
  }

  Target.Key target(K key) {
    return new Target.Key(settings.name(), keyCodec.toText(requireNonNull(key, "key")));
  }

  /** Whether a read at {@code now} may return {@code copy}, expiry aside. */
  boolean trusts(Copy<V> copy, long now) {
    // In this order: the catch-up that ends blindness may bring the copy's invalidation.
    return (instance.sync.bounds(copy.loadedAt(), now) || settings.serveWhileBlind())
        && (instance.applied.spares(copy) || instance.sync.tolerates(copy, now));
  }

  /** Whether {@code copy} is trusted, and expired for less than {@code graceNanos} if at all. */
  boolean serves(Copy<V> copy, long now, long graceNanos) {
    return !copy.isExpired(now - graceNanos) && trusts(copy, now);
  }

  /** Puts a loaded value in L1, and its entry in {@code writes}, unless it has been invalidated. */
  void keep(Object localKey, Copies.Loaded<V> loaded, List<Write> writes) {
    Copy<V> copy = loaded.copy();
    long now = instance.now();
    boolean current = instance.applied.recheck(copy);
    if (!current && !instance.sync.tolerates(copy, now)) {
      observer.incident(CacheObserver.Incident.FILL_REFUSED);
    } else if (!copy.isExpired(now)) {
      local.put(localKey, copy);
      LogSync.Region region = instance.sync.region();
      if (current && loaded.storable() && region != null) {
        writes.add(copies.toWrite(loaded, region.clock(), now));
      }
    }
  }

  CompletableFuture<Void> store(List<Write> writes, Leases.Lease lease) {
    return instance
        .store
        .store(writes, lease)
        .thenAccept(
            refused -> {
              for (int i = 0; i < refused; i++) {
                observer.incident(CacheObserver.Incident.FILL_REFUSED);
              }
            });
  }

  /** Frees the copies that nobody has asked for since they expired or were invalidated. */
  void tidy() {
    long now = instance.now();
    local.asMap().values().removeIf(copy -> !copy.isKept(now) || !instance.applied.recheck(copy));
  }
}
