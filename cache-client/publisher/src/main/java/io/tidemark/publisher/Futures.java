package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.Receipt;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The events whose futures are incomplete. Kafka's answer, the deadline and closing race to settle
 * each one, and the first wins. Failing a future does not take its event out of the {@link
 * Backlog}.
 */
final class Futures {
  private final Duration timeout;
  private final Room room;
  private final Completions completions;
  private final Failures failures;
  private final Set<Publication> unsettled = new LinkedHashSet<>();

  Futures(Duration timeout, Room room, Completions completions, Failures failures) {
    this.timeout = timeout;
    this.room = room;
    this.completions = completions;
    this.failures = failures;
  }

  synchronized void add(Publication event) {
    unsettled.add(event);
  }

  void succeed(Publication event, Receipt receipt) {
    String mistake = event.mistake;
    if (mistake == null) {
      settle(event, () -> event.future.complete(receipt));
    } else {
      IllegalArgumentException report = new IllegalArgumentException(mistake);
      settle(event, () -> event.future.completeExceptionally(report));
    }
  }

  void fail(Publication event, PublishException failure) {
    settle(event, () -> event.future.completeExceptionally(failures.logged(failure)));
  }

  synchronized void failAll(Function<Publication, PublishException> failure) {
    List.copyOf(unsettled).forEach(event -> fail(event, failure.apply(event)));
  }

  /** How long it is until the last of them is due. */
  synchronized long nanosLeft() {
    long now = System.nanoTime();
    return unsettled.stream().mapToLong(event -> nanosLeft(event, now)).max().orElse(0);
  }

  /**
   * A {@link Loop}'s step: fails the oldest if its time is up, wherever it is stuck, or else waits.
   * All have the same timeout, so a new event is never due sooner, and need not wake this thread.
   */
  void expire() throws InterruptedException {
    completions.ensureThread();
    Publication oldest = oldest();
    long left = oldest == null ? timeout.toNanos() : nanosLeft(oldest, System.nanoTime());
    if (oldest != null && left <= 0) {
      fail(oldest, failures.timedOut(oldest, timeout));
    } else {
      NANOSECONDS.sleep(Math.min(left, Loop.IDLE_NANOS));
    }
  }

  private long nanosLeft(Publication event, long now) {
    return timeout.toNanos() - (now - event.startedNanos);
  }

  private synchronized @Nullable Publication oldest() {
    return unsettled.isEmpty() ? null : unsettled.iterator().next();
  }

  private synchronized void settle(Publication event, Runnable completeFuture) {
    if (unsettled.contains(event)) {
      // The event keeps its room while it waits for a thread, which bounds that queue too.
      completions.execute(
          () -> {
            room.release(event);
            completeFuture.run();
          },
          event.fromCallback);
      unsettled.remove(event);
    }
  }
}
