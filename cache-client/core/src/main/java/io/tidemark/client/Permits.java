package io.tidemark.client;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A fair semaphore that is waited for with a future, so that it holds no thread. */
final class Permits {
  /** A turn, or a place in the queue for one. Completing {@link #granted} jumps the queue. */
  final class Permit {
    final CompletableFuture<@Nullable Void> granted = new CompletableFuture<>();
    private final AtomicBoolean released = new AtomicBoolean();

    /** Gives up the turn or the place. Calling it again does nothing. */
    void release() {
      if (released.compareAndSet(false, true) && handOn(this)) {
        for (Permit next = nextToTell(); next != null; next = nextToTell()) {
          next.granted.complete(null);
        }
      }
    }
  }

  private final int maxWaiting;
  private final Set<Permit> waiting = new LinkedHashSet<>();

  /**
   * Turns granted and not yet announced. One that is given up as soon as it is announced grants the
   * next, so a loop announces them: recursion would be as deep as the queue is long.
   */
  private final Queue<Permit> toTell = new ArrayDeque<>();

  private boolean telling;
  private int free;

  Permits(int count, int maxWaiting) {
    this.free = count;
    this.maxWaiting = maxWaiting;
  }

  /** Null if there is no free turn, and the caller will not wait or the queue is full. */
  synchronized @Nullable Permit acquire(boolean wait) {
    Permit permit = new Permit();
    if (free > 0) {
      free--;
      permit.granted.complete(null);
    } else if (wait && waiting.size() < maxWaiting) {
      waiting.add(permit);
    } else {
      return null;
    }
    return permit;
  }

  /** Returns whether the caller is to announce the turns granted. */
  private synchronized boolean handOn(Permit from) {
    if (waiting.remove(from)) {
      return false;
    }
    Iterator<Permit> queue = waiting.iterator();
    if (!queue.hasNext()) {
      free++;
      return false;
    }
    toTell.add(queue.next());
    queue.remove();
    boolean first = !telling;
    telling = true;
    return first;
  }

  private synchronized @Nullable Permit nextToTell() {
    telling = !toTell.isEmpty();
    return toTell.poll();
  }
}
