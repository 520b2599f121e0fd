package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.Receipt;
import io.tidemark.event.Progress;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Matches the regions' reports against the events that callers are waiting for. It does no I/O. */
final class Deliveries {
  static final int MAX_WAITING = 10_000;

  private static final class Waiter {
    final Receipt receipt;
    final Until until;
    final Executor callbacks;
    final CompletableFuture<Delivery> result = new CompletableFuture<>();
    final CompletableFuture<Boolean> alarm = new CompletableFuture<>();
    @Nullable String topicId;

    Waiter(Receipt receipt, Until until, Executor callbacks) {
      this.receipt = receipt;
      this.until = until;
      this.callbacks = callbacks;
    }
  }

  private final Map<String, Progress> regions = new HashMap<>();
  private final Set<Waiter> waiting = new HashSet<>();

  /** Until every report so far has been read, we do not know which regions there are. */
  private boolean caughtUp;

  private @Nullable Throwable obstacle;
  private boolean closed;

  /**
   * {@code topicId} must have been asked for after the receipt was given. Offsets start again in a
   * recreated topic, and a region that has moved on to one has dropped everything older.
   */
  synchronized CompletableFuture<Delivery> add(
      Receipt receipt,
      CompletableFuture<String> topicId,
      Until until,
      long nanosLeft,
      Executor callbacks) {
    if (closed || waiting.size() >= MAX_WAITING) {
      String why =
          closed
              ? "the publisher is closed"
              : MAX_WAITING + " deliveries are being waited for already";
      return CompletableFuture.failedFuture(unknown(receipt, why, null));
    }
    Waiter waiter = new Waiter(receipt, until, callbacks);
    waiting.add(waiter);
    var unusedId = topicId.whenComplete((id, failure) -> identified(waiter, id, failure));
    var unusedAlarm =
        waiter.alarm.completeOnTimeout(true, nanosLeft, NANOSECONDS).thenRun(() -> end(waiter));
    return waiter.result;
  }

  /** A null report retires its region. */
  synchronized void report(String region, @Nullable Progress progress) {
    regions.compute(
        region,
        (name, before) -> before == null || progress == null ? progress : before.then(progress));
  }

  /** After a round of reports. */
  synchronized void review(boolean allRead) {
    caughtUp |= allRead;
    if (allRead) {
      obstacle = null;
    }
    List.copyOf(waiting).forEach(this::endIfComplete);
  }

  synchronized void cannotRead(Throwable cause) {
    caughtUp = false;
    obstacle = cause;
  }

  synchronized void close() {
    closed = true;
    List.copyOf(waiting).forEach(this::end);
  }

  private synchronized void identified(
      Waiter waiter, @Nullable String id, @Nullable Throwable failure) {
    waiter.topicId = id;
    if (failure == null) {
      endIfComplete(waiter);
    } else {
      fail(waiter, failure);
    }
  }

  private void endIfComplete(Waiter waiter) {
    if (caughtUp && judge(waiter).isComplete()) {
      end(waiter);
    }
  }

  private synchronized void end(Waiter waiter) {
    if (caughtUp) {
      Delivery delivery = judge(waiter);
      settle(waiter, () -> waiter.result.complete(delivery));
    } else {
      fail(waiter, obstacle);
    }
  }

  private void fail(Waiter waiter, @Nullable Throwable cause) {
    String why =
        cause == null
            ? "their reports were not read in time"
            : Failures.rootCause(cause).toString();
    settle(waiter, () -> waiter.result.completeExceptionally(unknown(waiter.receipt, why, cause)));
  }

  private void settle(Waiter waiter, Runnable complete) {
    if (waiting.remove(waiter)) {
      waiter.alarm.cancel(false);
      waiter.callbacks.execute(complete);
    }
  }

  private Delivery judge(Waiter waiter) {
    Set<String> reached = new TreeSet<>();
    Set<String> late = new TreeSet<>();
    for (String region : waiter.until.regionsAmong(regions.keySet())) {
      Progress progress = regions.get(region);
      boolean met =
          progress != null
              && progress.topicId().equals(waiter.topicId)
              && waiter.until.isMet(progress, waiter.receipt);
      (met ? reached : late).add(region);
    }
    return new Delivery(
        waiter.receipt, Collections.unmodifiableSet(reached), Collections.unmodifiableSet(late));
  }

  private static PublishException unknown(Receipt receipt, String why, @Nullable Throwable cause) {
    return new PublishException(
        "event %s is published, but %s cannot tell us which regions have it: %s"
            .formatted(receipt, receipt.namespace().progressTopic(), why),
        cause);
  }
}
