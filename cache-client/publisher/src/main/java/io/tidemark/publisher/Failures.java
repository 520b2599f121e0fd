package io.tidemark.publisher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.tidemark.Target;
import io.tidemark.Text;
import io.tidemark.event.EventCodec;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says why an event failed, and logs it, since many callers never look at the future. */
final class Failures {
  private static final Logger log = LoggerFactory.getLogger(InvalidationPublisher.class);
  private static final long LOG_INTERVAL_NANOS = SECONDS.toNanos(10);
  private static final int MAX_CAUSE_DEPTH = 20;
  private static final int MAX_SHOWN = 20;
  private static final String KEPT = "; the event stays queued";

  private final String topic;
  private final AtomicLong count = new AtomicLong();
  private final AtomicLong nextFailureLog = new AtomicLong(System.nanoTime());
  private final AtomicLong nextRefusalLog = new AtomicLong(System.nanoTime());
  private final AtomicLong nextMistakeLog = new AtomicLong(System.nanoTime());
  private volatile @Nullable Exception obstacle;
  private volatile @Nullable String refusal;

  Failures(String topic) {
    this.topic = topic;
  }

  /** Notes why the producer last turned an event away, which is also why those behind it wait. */
  void obstacle(@Nullable Exception latest) {
    obstacle = latest;
  }

  /** Notes a failure that waiting will not cure. It stands until Kafka has accepted a record. */
  void refusal(PublishException failure) {
    refusal = failure.getMessage();
    warn(
        nextRefusalLog,
        () -> "Caches may be stale until this is put right: " + failure.getMessage());
  }

  void accepted() {
    refusal = null;
  }

  Optional<String> standingRefusal() {
    return Optional.ofNullable(refusal);
  }

  PublishException rejected(Exception cause) {
    return failure(explain(cause) + KEPT, cause);
  }

  PublishException abandoned(Exception cause) {
    return failure(explain(cause) + "; publish the event again, inside a transaction", cause);
  }

  PublishException timedOut(Publication event, Duration timeout) {
    return stuck("no acknowledgement within " + timeout.toMillis() + " ms", event, KEPT);
  }

  PublishException closedEarly(Publication event) {
    return stuck("the publisher was closed before an acknowledgement came", event, "");
  }

  PublishException closed() {
    return failure("the publisher is closed", null);
  }

  PublishException backlogFull(Room room) {
    Exception cause = obstacle;
    return failure(
        "the backlog is full (%s)%s; the event is queued in a wider form: keys as their whole cache, and tags as everything"
            .formatted(room, cause == null ? "" : ": " + explain(cause)),
        cause);
  }

  PublishException unacknowledged() {
    return failure("Kafka returned no offset; the producer must have acks=all, not acks=0", null);
  }

  PublishException logged(PublishException failure) {
    long failed = count.incrementAndGet();
    try {
      warn(
          nextFailureLog,
          () ->
              "Caches may be stale (%s futures failed so far): %s"
                  .formatted(failed, failure.getMessage()));
    } catch (Error unlogged) {
      // The future has to fail all the same.
    }
    return failure;
  }

  void logMistake(String mistake) {
    warn(nextMistakeLog, () -> "In an event for " + topic + ", " + mistake);
  }

  /** Says what closing has left behind, and gives an event that makes up for all of it. */
  void logUndelivered(List<byte[]> events) {
    if (events.isEmpty()) {
      return;
    }
    Widening cover = new Widening();
    Set<Target> first = new LinkedHashSet<>();
    for (byte[] event : events) {
      List<Target> targets = EventCodec.decode(event).targets();
      cover.add(targets);
      targets.stream().takeWhile(target -> first.size() < MAX_SHOWN).forEach(first::add);
    }
    log.error(
        "Closed with {} events that Kafka has not acknowledged for {}, so caches may be stale until their TTL. The first targets are {}. Publishing this covers them all: {}",
        events.size(),
        topic,
        first.stream().map(target -> Text.quote(target.toString())).toList(),
        new String(EventCodec.encode(cover.toEvent().build()), UTF_8));
  }

  /** At most once in the interval. An appender that throws must not stop the work. */
  private static void warn(AtomicLong nextNanos, Supplier<String> message) {
    long now = System.nanoTime();
    long next = nextNanos.get();
    if (now - next >= 0 && nextNanos.compareAndSet(next, now + LOG_INTERVAL_NANOS)) {
      try {
        log.warn(message.get());
      } catch (RuntimeException | Error unlogged) {
        // The future says it too.
      }
    }
  }

  static Throwable rootCause(Throwable failure) {
    Throwable root = failure;
    for (int depth = 0; depth < MAX_CAUSE_DEPTH && root.getCause() != null; depth++) {
      root = root.getCause();
    }
    return root;
  }

  private PublishException stuck(String what, Publication event, String fate) {
    if (event.handedOver) {
      return failure(what + ": Kafka is down, slow or short of in-sync replicas" + fate, null);
    }
    Exception cause = obstacle;
    String why =
        cause != null
            ? explain(cause)
            : "the producer is blocked, so Kafka is unreachable or slow, or the topic does not exist";
    return failure(what + ": " + why + fate, cause);
  }

  private PublishException failure(String why, @Nullable Exception cause) {
    return new PublishException("cannot publish to " + topic + ": " + why, cause);
  }

  private static String explain(Exception failure) {
    Throwable root = rootCause(failure);
    if (root instanceof UnknownTopicOrPartitionException) {
      return "the topic does not exist yet; start an invalidator for this namespace, or create it";
    }
    if (root instanceof TopicAuthorizationException) {
      return "this Kafka user may not write to the topic";
    }
    if (root instanceof AuthenticationException) {
      return "Kafka refused the connection: " + root.getMessage();
    }
    if (root instanceof TimeoutException && !(root instanceof BufferExhaustedException)) {
      return "no broker answered; check the address and security.protocol (%s)"
          .formatted(root.getMessage());
    }
    return root.getMessage() == null ? root.toString() : root.getMessage();
  }
}
