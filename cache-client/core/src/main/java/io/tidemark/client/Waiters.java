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
    timers.unless(wait, Math.max(0, nanos), () -> wait.complete(Outcome.overdue()));
    return wait;
  }

  CompletableFuture<Outcome<V>> impatiently() {
    CompletableFuture<Outcome<V>> wait = served.copy();
    if (enqueue(wait)) {
      timers.unless(served, PATIENCE.toNanos(), this::letSomeGo);
    }
    return wait;
  }

  /** From both ends: the call that the leader waits for came just after it, or after a crowd. */
  private void letSomeGo() {
    for (int i = 0; i < LET_GO_EACH_ROUND || timers.isClosed(); i++) {
      CompletableFuture<Outcome<V>> wait = dequeue(i % 2 == 0);
      if (wait == null) {
        return;
      }
      wait.complete(Outcome.overdue());
    }
    timers.unless(served, PATIENCE.toNanos(), this::letSomeGo);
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
