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

/**
 * Tells callers when an event has been applied here.
 *
 * <p>Frames carry their events' fingerprints, and the latest quarter of a million are remembered.
 * For any other event there is a slower proof: Kafka had it before the caller asked, so it has been
 * applied once {@code vouched} passes the log's time at a later poll.
 *
 * <p>Futures complete on the thread that applies frames. They must not run an application's code.
 */
public final class Receipts {
  private static final int MAX_WAITERS = 100_000;
  private static final int MASK = (1 << Receipt.COUNTER_BITS) - 1;
  private static final long UNKNOWN = Long.MAX_VALUE;

  private static final class Waiter extends CompletableFuture<Boolean> {
    final long fingerprint;
    final long since;
    long vouchNeeded;

    Waiter(long fingerprint, long since, long vouchNeeded) {
      this.fingerprint = fingerprint;
      this.since = since;
      this.vouchNeeded = vouchNeeded;
    }
  }

  private final long[] recent = new long[MASK + 1];
  private final Set<Waiter> waiters = new HashSet<>();
  private final Map<Long, Set<Waiter>> byFingerprint = new HashMap<>();
  private long vouched;

  Receipts() {}

  /** Completes with true. A caller that gives up completes it with false. */
  public synchronized CompletableFuture<Boolean> whenApplied(Receipt receipt, long now) {
    long fingerprint = receipt.fingerprint();
    if (fingerprint != 0 && recent[slot(fingerprint)] == fingerprint) {
      return CompletableFuture.completedFuture(true);
    }
    return add(new Waiter(fingerprint, now, UNKNOWN));
  }

  /** Likewise, once every event acknowledged before {@code time} has been applied. */
  public synchronized CompletableFuture<Boolean> whenVouched(long time) {
    return vouched >= time ? CompletableFuture.completedFuture(true) : add(new Waiter(0, 0, time));
  }

  private Waiter add(Waiter waiter) {
    if (waiters.size() >= MAX_WAITERS) {
      throw new RejectedExecutionException(MAX_WAITERS + " receipts are being awaited already");
    }
    waiters.add(waiter);
    byFingerprint.computeIfAbsent(waiter.fingerprint, unused -> new HashSet<>()).add(waiter);
    var unused = waiter.whenComplete((applied, failure) -> remove(waiter));
    return waiter;
  }

  private synchronized void remove(Waiter waiter) {
    waiters.remove(waiter);
    byFingerprint.computeIfPresent(
        waiter.fingerprint, (unused, all) -> all.remove(waiter) && all.isEmpty() ? null : all);
  }

  synchronized void applied(List<Long> fingerprints) {
    for (long fingerprint : fingerprints) {
      recent[slot(fingerprint)] = fingerprint;
      Set<Waiter> done = waiters.isEmpty() ? null : byFingerprint.remove(fingerprint);
      if (done != null) {
        done.forEach(waiter -> waiter.complete(true));
      }
    }
  }

  /** A poll sent at the local time {@code sent} found the log's time to be {@code time}. */
  synchronized void polled(long sent, long time) {
    for (Waiter waiter : waiters) {
      if (waiter.vouchNeeded == UNKNOWN && sent - waiter.since > 0) {
        waiter.vouchNeeded = time + 1;
      }
    }
    vouched(vouched);
  }

  synchronized void vouched(long time) {
    vouched = time;
    for (Waiter waiter : new ArrayList<>(waiters)) {
      if (waiter.vouchNeeded <= time) {
        recent[slot(waiter.fingerprint)] = waiter.fingerprint; // Cookies come back.
        waiter.complete(true);
      }
    }
  }

  private static int slot(long fingerprint) {
    return (int) fingerprint & MASK;
  }
}
