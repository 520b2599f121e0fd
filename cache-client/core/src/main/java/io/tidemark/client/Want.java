package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.CacheObserver.Result;
import io.tidemark.protocol.TargetId;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One key of a {@link Read}, and how far it has got. */
final class Want<K, V> {
  /** One caller's exception need not be the next one's, but a queue of them must not form. */
  private static final int MAX_WAITS_IN_VAIN = 2;

  final K key;
  final Object localKey;
  @Nullable Copy<V> answer;

  /** This reader's own object of the answer. */
  @Nullable V value;

  Result source = Result.MISS;

  /** A valid copy in L1 that the reader did not accept. */
  @Nullable Copy<V> rejected;

  /** Whether the answer may be made of uncommitted data. */
  boolean uncommitted;

  /** Whether a refresh has been tried, which a read does once. */
  boolean refreshed;

  private @Nullable TargetId id;
  private @Nullable Flight<K, V> flight;
  private @Nullable CompletableFuture<Outcome<V>> outcome;
  private boolean leads;
  private int waitsInVain;

  Want(K key, Object localKey) {
    this.key = key;
    this.localKey = localKey;
  }

  /** Throws if the key is not valid. */
  TargetId idIn(CacheState<K, V> cache) {
    if (id == null) {
      id = TargetId.of(cache.target(key));
    }
    return id;
  }

  void take(Copy<V> copy, @Nullable V own, Result from) {
    answer = copy;
    value = own;
    source = from;
  }

  void lead(Flight<K, V> ours) {
    ours.leader.add(ours);
    flight = ours;
    outcome = ours.outcome;
    leads = true;
  }

  void join(Flight<K, V> theirs, CompletableFuture<Outcome<V>> wait) {
    flight = theirs;
    outcome = wait;
    leads = false;
  }

  /** The flight that it joined has brought nothing for it. */
  void waitedInVain(Outcome<V> result) {
    boolean nextWillToo =
        result.kind() == Outcome.Kind.OVERDUE
            || (result.kind() == Outcome.Kind.PRIVATE && result.copy() != null);
    waitsInVain += nextWillToo ? MAX_WAITS_IN_VAIN : 1;
  }

  boolean hasWaitedEnough() {
    return waitsInVain >= MAX_WAITS_IN_VAIN;
  }

  Flight<K, V> flight() {
    return requireNonNull(flight);
  }

  CompletableFuture<Outcome<V>> outcome() {
    return requireNonNull(outcome);
  }

  boolean leads() {
    return leads;
  }
}
