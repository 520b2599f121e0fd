package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.event.EventCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that Kafka has not acknowledged. Only an acknowledgement or closing takes one out.
 *
 * <pre>
 * add ──► unsent ── take ──► sent ── acknowledged ──► gone
 *  │        ▲  ▲               │
 *  │ full   │  └───────────────┘ retry, split, refused, recall
 *  └──► overflow, as one wider event
 * </pre>
 *
 * <p>After a failure one record is sent at a time, until Kafka takes one. A <em>recall</em> gives
 * up on every answer that is due, and starts a new <em>round</em>, which has a new producer. A
 * failure from an earlier round is ignored, and an acknowledgement from any round counts.
 *
 * <p>An event joins its next collection before it leaves the last, so a full heap cannot lose it.
 */
final class Backlog {
  /** One try at one record. A null partition is the producer's to choose. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Attempt(Publication event, byte[] value, @Nullable Integer partition, int round) {}

  enum Admission {
    QUEUED,
    WIDENED,
    CLOSED
  }

  private static final long RETRY_NANOS = MILLISECONDS.toNanos(100);
  private static final long MAX_REFUSAL_PAUSE_NANOS = SECONDS.toNanos(5);

  private final Room room;
  private final Futures futures;
  private final Labels labels;
  private final long maxSilenceNanos;

  /** It may also hold events that an answer from an earlier round has finished. */
  @SuppressWarnings("JdkObsolete") // An ArrayDeque that fails to grow loses its contents.
  private final Deque<Publication> unsent = new LinkedList<>();

  private final Set<Publication> sent = new LinkedHashSet<>();
  private final Widening overflow = new Widening();

  /** The overflow's event. There is one at a time, which keeps it outside the limit. */
  private @Nullable Publication widened;

  private int unfinished;
  private int round;
  private int refusals;
  private boolean oneAtATime;
  private long notBefore = System.nanoTime();
  private long refusalPause = RETRY_NANOS;
  private boolean closed;

  Backlog(Room room, Futures futures, Labels labels, Duration maxSilence) {
    this.room = room;
    this.futures = futures;
    this.labels = labels;
    this.maxSilenceNanos = maxSilence.toNanos();
  }

  /** The future is the caller's to fail unless the event is queued. */
  synchronized Admission add(Publication event, List<Target> targets) {
    if (closed) {
      return Admission.CLOSED;
    }
    notifyAll();
    if (!room.fits(event)) {
      overflow.add(targets);
      return Admission.WIDENED;
    }
    unsent.add(event);
    unfinished++;
    room.take(event);
    futures.add(event);
    return Admission.QUEUED;
  }

  /** The next record to send. If there is none, waits a while for a change and returns null. */
  synchronized @Nullable Attempt take() throws InterruptedException {
    long now = System.nanoTime();
    if (!sent.isEmpty() && now - sent.iterator().next().sentNanos > maxSilenceNanos) {
      recall(); // An Error may have ended the producer's own thread, and then no answer ever comes.
    }
    queueOverflow();
    while (!unsent.isEmpty() && unsent.element().records.isEmpty()) {
      unsent.remove();
    }
    long pause = notBefore - now;
    if (unsent.isEmpty() || pause > 0 || (oneAtATime && !sent.isEmpty())) {
      NANOSECONDS.timedWait(this, pause > 0 ? Math.min(pause, Loop.IDLE_NANOS) : Loop.IDLE_NANOS);
      return null;
    }
    Publication event = unsent.element();
    Attempt attempt = new Attempt(event, event.records.get(0), event.partition, round);
    event.sentNanos = now;
    sent.add(event);
    unsent.remove();
    return attempt;
  }

  /** Behind what is queued, so that an overload costs one wide event for each backlog sent. */
  private void queueOverflow() {
    if (widened == null && !overflow.isEmpty()) {
      var wider = overflow.toEvent().reason("widened: the publisher's backlog was full").build();
      Publication event = new Publication(EventCodec.encode(labels.applyTo(wider)), null);
      unsent.add(event);
      unfinished++;
      widened = event;
      overflow.clear();
    }
  }

  /** Settles the future under the lock, or closing could fail an event that Kafka has. */
  synchronized void acknowledged(Attempt attempt, Receipt receipt) {
    Publication event = attempt.event;
    if (oneAtATime) {
      oneAtATime = false;
      refusalPause = RETRY_NANOS;
      notifyAll();
    }
    if (!isNext(attempt)) {
      return;
    }
    if (event.records.size() == 1) {
      finish(event);
      futures.succeed(event, receipt);
      return;
    }
    List<byte[]> rest = List.copyOf(event.records.subList(1, event.records.size()));
    requeue(event);
    event.records = rest;
    event.partition = receipt.partition();
  }

  /** Puts {@code parts} in place of a record that was too large. */
  synchronized void split(Attempt attempt, List<byte[]> parts) {
    if (isCurrent(attempt)) {
      Publication event = attempt.event;
      List<byte[]> records = Stream.concat(parts.stream(), event.records.stream().skip(1)).toList();
      requeue(event);
      event.records = records;
    }
  }

  /** After a failure that may pass by itself. */
  synchronized void retry(Attempt attempt) {
    if (isCurrent(attempt)) {
      requeue(attempt.event);
      attempt.event.partition = null; // It may be the one that is down.
      oneAtATime = true;
      notBefore = System.nanoTime() + RETRY_NANOS;
    }
  }

  /** After a failure that somebody has to put right. Other events get their try first. */
  synchronized void refused(Attempt attempt) {
    if (isCurrent(attempt)) {
      unsent.addLast(attempt.event);
      sent.remove(attempt.event);
      attempt.event.handedOver = false;
      recall();
      refusals++;
      notBefore = System.nanoTime() + refusalPause;
      refusalPause = Math.min(2 * refusalPause, MAX_REFUSAL_PAUSE_NANOS);
    }
  }

  /** For an event that would be wrong to send again. */
  synchronized void abandon(Attempt attempt) {
    if (isNext(attempt)) {
      finish(attempt.event);
    }
  }

  synchronized void recall() {
    List<Publication> due = new ArrayList<>(sent);
    for (int i = due.size() - 1; i >= 0; i--) {
      requeue(due.get(i));
    }
    round++;
    oneAtATime = true;
    notifyAll();
  }

  /** Whether a failure of this attempt is news. */
  synchronized boolean isCurrent(Attempt attempt) {
    return attempt.round == round && sent.contains(attempt.event) && isNext(attempt);
  }

  /** Refuses new events, and waits for the others unless Kafka refuses one more try. */
  synchronized void close(long patienceNanos) {
    closed = true;
    long now = System.nanoTime();
    long deadline = now + patienceNanos;
    int refusalsBefore = refusals;
    notBefore = now;
    notifyAll();
    try {
      while ((unfinished > 0 || !overflow.isEmpty())
          && refusals == refusalsBefore
          && deadline - System.nanoTime() > 0) {
        NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Takes out the events that are left after closing. */
  synchronized List<byte[]> drain() {
    widened = null;
    queueOverflow();
    List<Publication> left =
        Stream.concat(sent.stream(), unsent.stream())
            .filter(event -> !event.records.isEmpty())
            .toList();
    sent.clear();
    unsent.clear();
    return left.stream().map(event -> event.value).toList();
  }

  @SuppressWarnings("ReferenceEquality") // Each record is an array of its own.
  private static boolean isNext(Attempt attempt) {
    List<byte[]> records = attempt.event.records;
    return !records.isEmpty() && records.get(0) == attempt.value;
  }

  private void requeue(Publication event) {
    if (sent.contains(event)) {
      unsent.addFirst(event);
      sent.remove(event);
      event.handedOver = false;
      notifyAll();
    }
  }

  private void finish(Publication event) {
    event.records = List.of();
    sent.remove(event);
    unfinished--;
    if (event.equals(widened)) {
      widened = null;
    } else {
      room.release(event);
    }
    if (closed || oneAtATime || !overflow.isEmpty()) {
      notifyAll();
    }
  }
}
