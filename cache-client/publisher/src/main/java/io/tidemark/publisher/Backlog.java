package io.tidemark.publisher;

import io.tidemark.Receipt;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The events whose futures are incomplete, bounded in count and bytes. Kafka's answer, the deadline
 * and closing race to settle each one, and the first wins.
 */
final class Backlog {
  private final int maxEvents;
  private final long maxBytes;
  private final Completions completions;
  private final Failures failures;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition added = lock.newCondition();
  private final Condition allSettled = lock.newCondition();
  private final Set<Publication> unsent = new LinkedHashSet<>();
  private final Set<Publication> unsettled = new LinkedHashSet<>();
  private boolean closed;

  // Raised under the lock and lowered without it: a callback thread that waited for the lock would
  // look blocked, and cause another to be started.
  private final AtomicInteger events = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();

  Backlog(int maxEvents, long maxBytes, Completions completions, Failures failures) {
    this.maxEvents = maxEvents;
    this.maxBytes = maxBytes;
    this.completions = completions;
    this.failures = failures;
  }

  /** Takes the event, or fails its future at once. */
  void add(Publication event) {
    Supplier<PublishException> refusal;
    lock.lock();
    try {
      if (closed) {
        refusal = failures::closed;
      } else if (events.get() >= maxEvents || event.value.length > maxBytes - bytes.get()) {
        refusal = () -> failures.backlogFull(maxEvents, maxBytes);
      } else {
        events.incrementAndGet();
        bytes.addAndGet(event.value.length);
        unsent.add(event);
        unsettled.add(event);
        added.signal();
        return;
      }
    } finally {
      lock.unlock();
    }
    event.future.completeExceptionally(failures.logged(refusal.get()));
  }

  /** Waits for an event that has not been sent, and returns the oldest. */
  Publication takeUnsent() throws InterruptedException {
    lock.lock();
    try {
      while (unsent.isEmpty()) {
        added.await();
      }
      Publication oldest = unsent.iterator().next();
      unsent.remove(oldest);
      return oldest;
    } finally {
      lock.unlock();
    }
  }

  @Nullable Publication oldestUnsettled() {
    lock.lock();
    try {
      return unsettled.isEmpty() ? null : unsettled.iterator().next();
    } finally {
      lock.unlock();
    }
  }

  boolean isUnsettled(Publication event) {
    lock.lock();
    try {
      return unsettled.contains(event);
    } finally {
      lock.unlock();
    }
  }

  void succeed(Publication event, Receipt receipt) {
    settle(event, () -> event.future.complete(receipt));
  }

  void fail(Publication event, PublishException failure) {
    settle(event, () -> event.future.completeExceptionally(failures.logged(failure)));
  }

  /** Refuses new events, waits for the others, and fails those that are left after that. */
  void close(Duration patience) {
    lock.lock();
    try {
      closed = true;
      try {
        long nanos = patience.toNanos();
        while (!unsettled.isEmpty() && nanos > 0) {
          nanos = allSettled.awaitNanos(nanos);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      List.copyOf(unsettled).forEach(event -> fail(event, failures.closedEarly(event)));
    } finally {
      lock.unlock();
    }
  }

  private void settle(Publication event, Runnable completeFuture) {
    lock.lock();
    try {
      if (!unsettled.remove(event)) {
        return;
      }
      unsent.remove(event);
      // The event keeps its room while it waits for a thread, which bounds that queue too.
      completions.execute(
          () -> {
            events.decrementAndGet();
            bytes.addAndGet(-event.value.length);
            completeFuture.run();
          },
          event.fromCallback);
      if (unsettled.isEmpty()) {
        allSettled.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }
}
