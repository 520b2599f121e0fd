package io.tidemark.client;

import io.tidemark.client.store.Timers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The callers who wait for a flight that another leads.
 *
 * <p>The leader may in turn be waiting for one of them, through a call that we cannot see. So the
 * impatient ones are let go, a few in each round, to load for themselves.
 */
final class Waiters<V> {
  static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final int LET_GO_EACH_ROUND = 3;

  private final Timers timers;
  private final CompletableFuture<Outcome<V>> served = new CompletableFuture<>();
  private final Deque<CompletableFuture<Outcome<V>>> impatient = new ArrayDeque<>();
  private boolean timing;
  private volatile boolean widening;

  Waiters(Timers timers) {
    this.timers = timers;
  }

  /** The first outcome counts. */
  void serve(Outcome<V> outcome) {
    served.complete(outcome);
  }

  CompletableFuture<Outcome<V>> patiently() {
    return served;
  }

  CompletableFuture<Outcome<V>> forAtMost(long nanos) {
    CompletableFuture<Outcome<V>> wait = served.copy();
    timers.within(wait, nanos, () -> wait.complete(Outcome.overdue()));
    return wait;
  }

  /**
   * @param holdsUpAPool whether the leader's own task may be queued behind this caller and many
   *     more like it. Each round then lets twice as many go.
   */
  CompletableFuture<Outcome<V>> impatiently(boolean holdsUpAPool) {
    if (holdsUpAPool) {
      widening = true;
    }
    CompletableFuture<Outcome<V>> wait = served.copy();
    if (enqueue(wait)) {
      timers.unless(served, PATIENCE.toNanos(), () -> letGo(LET_GO_EACH_ROUND));
    }
    return wait;
  }

  /** From both ends: the call that the leader waits for came just after it, or after a crowd. */
  private void letGo(int count) {
    for (int i = 0; i < count || timers.isClosed(); i++) {
      CompletableFuture<Outcome<V>> wait = dequeue(i % 2 == 0);
      if (wait == null) {
        return;
      }
      wait.complete(Outcome.overdue());
    }
    timers.unless(served, PATIENCE.toNanos(), () -> letGo(widening ? 2 * count : count));
  }

  /** Returns whether the caller is to start the timer. */
  private synchronized boolean enqueue(CompletableFuture<Outcome<V>> wait) {
    impatient.add(wait);
    boolean first = !timing;
    timing = true;
    return first;
  }

  private synchronized @Nullable CompletableFuture<Outcome<V>> dequeue(boolean newest) {
    timing = !impatient.isEmpty();
    return newest ? impatient.pollLast() : impatient.pollFirst();
  }
}
