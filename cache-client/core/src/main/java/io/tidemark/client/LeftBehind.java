package io.tidemark.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A cache's asynchronous loads whose callers have gone on. A caller may be the one to complete
 * them, as in a batching loader or on a coroutine's thread, so it must not wait long for any.
 */
final class LeftBehind {
  private final Map<Thread, Deque<Long>> calledAt = new HashMap<>();

  void add(Thread caller, long now, CompletableFuture<?> load) {
    Long time = now;
    synchronized (this) {
      calledAt.computeIfAbsent(caller, unused -> new ArrayDeque<>()).add(time);
    }
    var unused = load.whenComplete((value, failure) -> remove(caller, time));
  }

  /** How much longer {@code caller} may be blocked. Null if it has left nothing behind. */
  synchronized @Nullable Long patienceOf(@Nullable Thread caller, long now) {
    Deque<Long> times = calledAt.get(caller);
    return times == null ? null : Math.max(0, Waiters.PATIENCE.toNanos() - (now - times.element()));
  }

  private synchronized void remove(Thread caller, Long time) {
    calledAt.computeIfPresent(
        caller, (unused, times) -> times.remove(time) && times.isEmpty() ? null : times);
  }
}
