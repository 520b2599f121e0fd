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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Matches the regions' reports against the events that callers are waiting for. It does no I/O. */
final class Deliveries {
  static final int MAX_WAITING = 10_000;

  private static final class Waiter {
    final Until until;
    final Executor callbacks;
    final CompletableFuture<Delivery> result = new CompletableFuture<>();
    final CompletableFuture<Boolean> alarm = new CompletableFuture<>();
    @Nullable Receipt receipt;
    @Nullable String topicId;

    Waiter(Until until, Executor callbacks) {
      this.until = until;
      this.callbacks = callbacks;
    }
  }

  private final Map<String, Long> reportedAt = new HashMap<>();
  private final Map<String, Progress> regions = new HashMap<>();
  private final Set<Waiter> waiting = new HashSet<>();

  /** Until every report so far has been read, we do not know which regions there are. */
  private boolean caughtUp;

  private @Nullable Throwable obstacle;
  private boolean closed;

  /**
   * Waits for the event that is being published.
   *
   * @param topicId is asked only once there is a receipt. Offsets start again in a recreated topic,
   *     and a region that has moved on to one has dropped everything older.
   */
  CompletableFuture<Delivery> add(
      CompletableFuture<Receipt> published,
      Supplier<CompletableFuture<String>> topicId,
      Until until,
      Executor callbacks) {
    Waiter waiter = new Waiter(until, callbacks);
    synchronized (this) {
      if (closed || waiting.size() >= MAX_WAITING) {
        String why =
            closed
                ? "the publisher is closed"
                : MAX_WAITING + " deliveries are being waited for already";
        return CompletableFuture.failedFuture(
            new PublishException("cannot wait for regions: " + why, null));
      }
      waiting.add(waiter);
    }
    var unusedAlarm =
        waiter
            .alarm
            .completeOnTimeout(true, until.timeout().toNanos(), NANOSECONDS)
            .thenRun(() -> end(waiter));
    var unused =
        published
            .thenAccept(receipt -> acknowledged(waiter, receipt))
            .thenCompose(done -> topicId.get())
            .whenComplete((id, failure) -> identified(waiter, id, failure));
    return waiter.result;
  }

  /** A null report retires its region. */
  synchronized void report(String region, @Nullable Progress progress, long timestamp) {
    regions.compute(
        region,
        (name, before) -> before == null || progress == null ? progress : before.then(progress));
    reportedAt.put(region, timestamp);
  }

  /** After a round of reports. */
  synchronized void review(boolean allRead) {
    long forgotten = System.currentTimeMillis() - Progress.RETENTION.toMillis();
    reportedAt.values().removeIf(time -> time < forgotten);
    regions.keySet().retainAll(reportedAt.keySet());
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

  private synchronized void acknowledged(Waiter waiter, Receipt receipt) {
    waiter.receipt = receipt;
  }

  private synchronized void identified(
      Waiter waiter, @Nullable String id, @Nullable Throwable failure) {
    waiter.topicId = id;
    if (failure == null) {
      endIfComplete(waiter);
    } else if (waiter.receipt == null) {
      settle(waiter, () -> waiter.result.completeExceptionally(failure));
    } else {
      fail(waiter, failure);
    }
  }

  private void endIfComplete(Waiter waiter) {
    if (caughtUp && waiter.receipt != null && judge(waiter, waiter.receipt).isComplete()) {
      end(waiter);
    }
  }

  private synchronized void end(Waiter waiter) {
    if (caughtUp && waiter.receipt != null) {
      Delivery delivery = judge(waiter, waiter.receipt);
      settle(waiter, () -> waiter.result.complete(delivery));
    } else {
      fail(waiter, obstacle);
    }
  }

  private void fail(Waiter waiter, @Nullable Throwable cause) {
    Receipt receipt = waiter.receipt;
    String message =
        receipt == null
            ? "Kafka has not acknowledged the event in time; the publisher goes on trying"
            : "event %s is published, but %s cannot tell us which regions have it: %s"
                .formatted(
                    receipt,
                    receipt.namespace().progressTopic(),
                    cause == null ? "it was not read in time" : Failures.rootCause(cause));
    settle(waiter, () -> waiter.result.completeExceptionally(new PublishException(message, cause)));
  }

  private void settle(Waiter waiter, Runnable complete) {
    if (waiting.remove(waiter)) {
      waiter.alarm.cancel(false);
      waiter.callbacks.execute(complete);
    }
  }

  private Delivery judge(Waiter waiter, Receipt receipt) {
    Set<String> reached = new TreeSet<>();
    Set<String> late = new TreeSet<>();
    for (String region : waiter.until.regionsAmong(regions.keySet())) {
      Progress progress = regions.get(region);
      boolean met =
          progress != null
              && progress.topicId().equals(waiter.topicId)
              && waiter.until.isMet(progress, receipt);
      (met ? reached : late).add(region);
    }
    return new Delivery(
        receipt, Collections.unmodifiableSet(reached), Collections.unmodifiableSet(late));
  }
}
