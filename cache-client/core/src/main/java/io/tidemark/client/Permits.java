package io.tidemark.client;

import java.util.Iterator;
import java.util.LinkedHashSet;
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
      if (released.compareAndSet(false, true)) {
        Permit next = handOn(this);
        if (next != null) {
          next.granted.complete(null);
        }
      }
    }
  }

  private final int maxWaiting;
  private final Set<Permit> waiting = new LinkedHashSet<>();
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

  private synchronized @Nullable Permit handOn(Permit from) {
    if (waiting.remove(from)) {
      return null;
    }
    Iterator<Permit> queue = waiting.iterator();
    if (!queue.hasNext()) {
      free++;
      return null;
    }
    Permit next = queue.next();
    queue.remove();
    return next;
  }
}
