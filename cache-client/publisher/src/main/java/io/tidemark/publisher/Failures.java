package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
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

  private final String topic;
  private final AtomicLong count = new AtomicLong();
  private final AtomicLong nextLogNanos = new AtomicLong(System.nanoTime());
  private volatile @Nullable Exception obstacle;

  Failures(String topic) {
    this.topic = topic;
  }

  /** Notes why the producer last turned an event away, which is also why those behind it wait. */
  void obstacle(@Nullable Exception latest) {
    obstacle = latest;
  }

  PublishException rejected(Exception cause) {
    return failure(explain(cause), cause);
  }

  PublishException timedOut(Publication event, Duration timeout) {
    return stuck("no acknowledgement within " + timeout.toMillis() + " ms", event);
  }

  PublishException closedEarly(Publication event) {
    return stuck("the publisher was closed before an acknowledgement came", event);
  }

  PublishException closed() {
    return failure("the publisher is closed", null);
  }

  PublishException backlogFull(int maxEvents, long maxBytes) {
    Exception cause = obstacle;
    return failure(
        "the backlog is full (maxBacklog is %s events or %s bytes)%s"
            .formatted(maxEvents, maxBytes, cause == null ? "" : ": " + explain(cause)),
        cause);
  }

  PublishException unacknowledged() {
    return failure("Kafka returned no offset; the producer must have acks=all, not acks=0", null);
  }

  PublishException logged(PublishException failure) {
    long failed = count.incrementAndGet();
    long now = System.nanoTime();
    long next = nextLogNanos.get();
    if (now - next >= 0 && nextLogNanos.compareAndSet(next, now + LOG_INTERVAL_NANOS)) {
      log.warn("Caches may be stale ({} events failed so far): {}", failed, failure.getMessage());
    }
    return failure;
  }

  static Throwable rootCause(Throwable failure) {
    Throwable root = failure;
    for (int depth = 0; depth < MAX_CAUSE_DEPTH && root.getCause() != null; depth++) {
      root = root.getCause();
    }
    return root;
  }

  private PublishException stuck(String what, Publication event) {
    if (event.handedOver) {
      return failure(what + ": Kafka is down, slow or short of in-sync replicas", null);
    }
    Exception cause = obstacle;
    String why =
        cause != null
            ? explain(cause)
            : "the producer is blocked, so Kafka is unreachable or slow, or the topic does not exist";
    return failure(what + ": " + why, cause);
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
