package io.tidemark.client.log;

import io.tidemark.Receipt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.LongSupplier;

/**
 * Tells callers when an event has been applied here.
 *
 * <p>Frames carry their events' fingerprints, and the latest quarter of a million are remembered.
 * For any other event there is a slower proof: Kafka had it before the caller asked, so it has been
 * applied once {@code vouched} passes the log's time at a later poll. Either way we learn a time by
 * which Kafka had it, and the replicas have its write one {@code sourceLag} after that.
 *
 * <p>Futures complete with true, on the thread that applies frames, and must not run an
 * application's code. A caller that gives up completes its future with false.
 */
public final class Receipts {
  private static final int MAX_WAITERS = 100_000;
  private static final int MASK = (1 << Receipt.COUNTER_BITS) - 1;

  /** Frames can come thousands of times a second, and a review looks at every waiter. */
  private static final long REVIEW_MICROS = 10_000;

  private static final long UNKNOWN = Long.MAX_VALUE;

  private static final class Waiter extends CompletableFuture<Boolean> {
    final long fingerprint;
    final long since;
    final boolean waitsForReplicas;
    long acknowledgedBy = UNKNOWN;

    /**
     * The frame that has the event, which can be later than a poll has put {@code acknowledgedBy}.
     */
    long frame = UNKNOWN;

    Waiter(long fingerprint, long since, boolean waitsForReplicas) {
      this.fingerprint = fingerprint;
      this.since = since;
      this.waitsForReplicas = waitsForReplicas;
    }
  }

  private final LongSupplier sourceLag;
  private final Promises promises;
  private final long[] recent = new long[MASK + 1];
  private final long[] recentTimes = new long[MASK + 1];
  private final Set<Waiter> waiters = new HashSet<>();
  private final Map<Long, Set<Waiter>> byFingerprint = new HashMap<>();
  private long position;
  private long vouched;
  private long reviewedAt;

  Receipts(LongSupplier sourceLag, Promises promises) {
    this.promises = promises;
    this.sourceLag = sourceLag;
  }

  public CompletableFuture<Boolean> whenApplied(Receipt receipt, long now) {
    return add(new Waiter(receipt.fingerprint(), now, false));
  }

  /** Once the event has been applied, and every loader is sure to see its write. */
  public CompletableFuture<Boolean> whenVisible(Receipt receipt, long now) {
    return add(new Waiter(receipt.fingerprint(), now, true));
  }

  /** Once every event acknowledged before {@code time} has been applied. */
  public CompletableFuture<Boolean> whenVouched(long time) {
    Waiter waiter = new Waiter(0, 0, false);
    waiter.acknowledgedBy = time;
    return add(waiter);
  }

  /** A caller has been told that it will see a write acknowledged as late as this. */
  public long promised() {
    return promises.newest();
  }

  private synchronized Waiter add(Waiter waiter) {
    if (waiter.fingerprint != 0 && recent[slot(waiter.fingerprint)] == waiter.fingerprint) {
      waiter.frame = recentTimes[slot(waiter.fingerprint)];
      waiter.acknowledgedBy = waiter.frame;
    }
    if (!completeIfDue(waiter)) {
      if (waiters.size() >= MAX_WAITERS) {
        throw new RejectedExecutionException(MAX_WAITERS + " receipts are being awaited already");
      }
      waiters.add(waiter);
      byFingerprint.computeIfAbsent(waiter.fingerprint, unused -> new HashSet<>()).add(waiter);
      var unused = waiter.whenComplete((applied, failure) -> remove(waiter));
    }
    return waiter;
  }

  private synchronized void remove(Waiter waiter) {
    waiters.remove(waiter);
    byFingerprint.computeIfPresent(
        waiter.fingerprint, (unused, all) -> all.remove(waiter) && all.isEmpty() ? null : all);
  }

  synchronized void applied(List<Long> fingerprints, long seq) {
    for (long fingerprint : fingerprints) {
      remember(fingerprint, seq);
      Set<Waiter> found = waiters.isEmpty() ? null : byFingerprint.remove(fingerprint);
      if (found != null) {
        for (Waiter waiter : found) {
          waiter.frame = seq;
          waiter.acknowledgedBy = Math.min(waiter.acknowledgedBy, seq);
          completeIfDue(waiter);
        }
      }
    }
  }

  /** A poll sent at the local time {@code sent} found the log's time to be {@code time}. */
  synchronized void polled(long sent, long time) {
    for (Waiter waiter : waiters) {
      if (waiter.acknowledgedBy == UNKNOWN && sent - waiter.since > 0) {
        waiter.acknowledgedBy = time + 1;
      }
    }
    review();
  }

  synchronized void advanced(long newPosition, long newVouched) {
    boolean due = newVouched > vouched || newPosition - reviewedAt >= REVIEW_MICROS;
    position = newPosition;
    vouched = newVouched;
    if (due) {
      review();
    }
  }

  private void review() {
    reviewedAt = position;
    new ArrayList<>(waiters).forEach(this::completeIfDue);
  }

  private boolean completeIfDue(Waiter waiter) {
    long lag = waiter.waitsForReplicas ? sourceLag.getAsLong() : 0;
    boolean seen = waiter.frame != UNKNOWN;
    if (waiter.acknowledgedBy > (seen ? position : vouched) - lag) {
      return false;
    }
    if (lag > 0) {
      promises.make(waiter.acknowledgedBy, waiter.frame);
    }
    if (!seen && waiter.fingerprint != 0) {
      remember(waiter.fingerprint, waiter.acknowledgedBy); // Cookies come back.
    }
    waiter.complete(true);
    return true;
  }

  private void remember(long fingerprint, long acknowledgedBy) {
    recent[slot(fingerprint)] = fingerprint;
    recentTimes[slot(fingerprint)] = acknowledgedBy;
  }

  private static int slot(long fingerprint) {
    return (int) fingerprint & MASK;
  }
}
