package io.tidemark.invalidator.purge;

import io.tidemark.Target;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.TargetId;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The tags and keys that one step of a pass purges, each with the newest frame that named it.
 *
 * <p>A key has an index only where an entry was built from it. Such an entry is in the index of the
 * key's cache too, so one look at that spares most keys a look in every bucket.
 */
final class Targets {
  /** A target with an index counts twice. Redis takes about 2 ms if it finds every one. */
  private static final int MAX_WEIGHT = 512;

  /** Over all buckets, since each is sent every index's name. */
  private static final long MAX_BYTES = 1 << 20;

  /** The keys of one cache. Each starts with {@code prefix}. */
  private record Keys(TargetId cache, TargetId prefix, Map<TargetId, Long> seqs) {}

  private final Layout layout;
  private final Map<TargetId, Long> tags = new LinkedHashMap<>();
  private final Map<TargetId, Keys> keysByCache = new LinkedHashMap<>();
  private final Set<TargetId> cachesBuiltOn = new HashSet<>();
  private final Set<TargetId> cachesFoundUnused = new HashSet<>();
  private @Nullable Keys latest;
  private int weight;
  private long bytes;

  Targets(Layout layout) {
    this.layout = layout;
  }

  /**
   * Whole caches and everything are left out: readers go by the head's record, and the sweep clears
   * up.
   */
  void add(TargetId target, long seq) {
    if (target.isCache() || target.equals(TargetId.EVERYTHING)) {
      return;
    }
    Keys keys = target.isKey() ? keysLike(target) : null;
    if ((keys == null ? tags : keys.seqs).put(target, seq) == null) {
      weight += keys != null && cachesFoundUnused.contains(keys.cache) ? 1 : 2;
      bytes += (long) target.encodedSize() * layout.buckets().size();
    }
  }

  private Keys keysLike(TargetId key) {
    if (latest == null || !key.startsWith(latest.prefix)) {
      String name = ((Target.Key) key.target()).cache();
      latest =
          keysByCache.computeIfAbsent(
              TargetId.of(new Target.Cache(name)),
              cache -> new Keys(cache, TargetId.of(new Target.Key(name, "")), new HashMap<>()));
    }
    return latest;
  }

  boolean isEmpty() {
    return weight == 0;
  }

  boolean isFull() {
    return weight + keysByCache.size() >= MAX_WEIGHT || bytes >= MAX_BYTES;
  }

  /** After a step. What it has shown of the caches stays. */
  void clear() {
    cachesFoundUnused.addAll(cachesTakenAsUnused());
    tags.clear();
    keysByCache.clear();
    latest = null;
    weight = 0;
    bytes = 0;
  }

  /** A bucket has entries that were built from these caches. */
  void noteBuiltOn(Collection<TargetId> caches) {
    cachesBuiltOn.addAll(caches);
    caches.forEach(cachesFoundUnused::remove);
  }

  /** Those that may have an index, provided that none of {@link #cachesTakenAsUnused} has. */
  Map<TargetId, Long> indexed() {
    Map<TargetId, Long> indexed = new LinkedHashMap<>(tags);
    for (Keys keys : keysByCache.values()) {
      if (cachesBuiltOn.contains(keys.cache)) {
        indexed.putAll(keys.seqs);
      }
    }
    return indexed;
  }

  List<TargetId> cachesTakenAsUnused() {
    return keysByCache.keySet().stream().filter(cache -> !cachesBuiltOn.contains(cache)).toList();
  }

  /** Gives {@code action} the keys whose own entries belong in {@code bucket}. */
  void forEachKeyIn(Bucket bucket, BiConsumer<TargetId, Long> action) {
    for (Keys keys : keysByCache.values()) {
      keys.seqs.forEach(
          (key, seq) -> {
            if (layout.bucketOf(key).equals(bucket)) {
              action.accept(key, seq);
            }
          });
    }
  }

  /** Null if it is not one of these. */
  @Nullable Long seqOf(TargetId target) {
    return keysByCache.values().stream()
        .map(keys -> keys.seqs.get(target))
        .filter(Objects::nonNull)
        .findAny()
        .orElse(tags.get(target));
  }
}
