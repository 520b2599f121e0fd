package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.CacheObserver.Result;
import io.tidemark.protocol.TargetId;
import org.jspecify.annotations.Nullable;

/** One key of a {@link Read}, and how far it has got. */
final class Want<K, V> {
  final K key;
  @Nullable Copy<V> answer;
  Result source = Result.MISS;

  /** Whether the answer is for this reader alone. */
  boolean unshared;

  /** Whether a refresh has been tried, which a read does once. */
  boolean refreshed;

  private @Nullable TargetId id;
  private @Nullable Flight<K, V> flight;
  private boolean leads;

  Want(K key) {
    this.key = requireNonNull(key, "key");
  }

  /** Throws if the key is not valid. */
  TargetId idIn(CacheState<K, V> cache) {
    if (id == null) {
      id = TargetId.of(cache.target(key));
    }
    return id;
  }

  void lead(Flight<K, V> ours) {
    ours.leader.add(ours);
    flight = ours;
    leads = true;
  }

  void join(Flight<K, V> theirs) {
    theirs.join();
    flight = theirs;
    leads = false;
  }

  Flight<K, V> flight() {
    return requireNonNull(flight);
  }

  boolean leads() {
    return leads;
  }
}
