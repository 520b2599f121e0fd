package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The thread that makes every call to Kafka's producer. Creating one blocks on DNS, and {@code
 * send} blocks without the topic's metadata or with a full buffer.
 */
final class Sender {
  private static final long RETRY_MILLIS = 100;

  private final Namespace namespace;
  private final String topic;
  private final ProducerSource producers;
  private final Backlog backlog;
  private final Failures failures;
  private final Thread thread;
  private final CountDownLatch triedToCreate = new CountDownLatch(1);
  private volatile @Nullable RuntimeException misconfiguration;
  private volatile boolean stopped;

  /** Why the call to {@code send} in progress turned its event away. Confined to the thread. */
  private @Nullable Exception refusal;

  Sender(
      String threadName,
      Namespace namespace,
      ProducerSource producers,
      Backlog backlog,
      Failures failures) {
    this.namespace = namespace;
    this.topic = namespace.topic();
    this.producers = producers;
    this.backlog = backlog;
    this.failures = failures;
    this.thread = Threads.daemon(threadName, this::run);
  }

  /** Returns Kafka's objection to the settings, if it raises one within {@code patience}. */
  @Nullable RuntimeException start(Duration patience) {
    thread.start();
    try {
      return triedToCreate.await(patience.toNanos(), NANOSECONDS) ? misconfiguration : null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  void stop(Duration grace) {
    synchronized (this) {
      stopped = true;
      thread.interrupt();
    }
    Threads.join(thread, System.nanoTime() + grace.toNanos());
  }

  private void run() {
    createProducer();
    try {
      while (!stopped) {
        Publication event = backlog.takeUnsent();
        while (!trySend(event) && backlog.isUnsettled(event)) {
          Thread.sleep(RETRY_MILLIS);
        }
      }
    } catch (InterruptedException stopping) {
      // Closing has settled every event.
    } finally {
      synchronized (this) {
        // Or the producer would not wait for its I/O thread to end.
        Thread.interrupted();
      }
      producers.discard();
    }
  }

  private void createProducer() {
    try {
      producers.get();
    } catch (RuntimeException e) {
      failures.obstacle(e);
      // Names that do not resolve are an outage and may pass. Kafka marks them only by this text.
      if (!String.valueOf(Failures.rootCause(e).getMessage()).contains("No resolvable bootstrap")) {
        misconfiguration = e;
      }
    } finally {
      triedToCreate.countDown();
    }
  }

  /** Returns false if the event should be tried again. */
  private boolean trySend(Publication event) {
    Producer<byte[], byte[]> producer;
    try {
      producer = producers.get();
    } catch (RuntimeException e) {
      failures.obstacle(e);
      return false;
    }
    refusal = null;
    try {
      var unused =
          producer.send(
              new ProducerRecord<>(topic, event.value),
              (metadata, failure) -> onAnswer(event, metadata, failure));
    } catch (RuntimeException e) {
      // Trouble with one record goes to the callback. A producer that throws is broken for good.
      backlog.fail(event, failures.rejected(e));
      if (!Thread.currentThread().isInterrupted()) {
        replaceProducer();
      }
      return true;
    }
    Exception refused = refusal;
    failures.obstacle(refused);
    if (refused == null) {
      event.handedOver = true;
    } else if (refused instanceof TimeoutException) {
      return false;
    } else {
      backlog.fail(event, failures.rejected(refused));
    }
    return true;
  }

  private void replaceProducer() {
    try {
      producers.discard();
    } catch (RuntimeException e) {
      failures.obstacle(e);
    }
  }

  /** Runs on Kafka's I/O thread, or inside {@code send} if the event was turned away. */
  private void onAnswer(Publication event, RecordMetadata metadata, @Nullable Exception failure) {
    if (failure != null && Thread.currentThread() == thread) {
      refusal = failure;
    } else if (failure != null) {
      backlog.fail(event, failures.rejected(failure));
    } else if (!metadata.hasOffset() && producers instanceof ProducerSource.Borrowed) {
      // Our own producer has acks=all, and lacks an offset only for a retry that was a duplicate.
      backlog.fail(event, failures.unacknowledged());
    } else {
      backlog.succeed(
          event,
          Receipt.of(
              namespace,
              metadata.partition(),
              metadata.offset(),
              metadata.timestamp(),
              event.value));
    }
  }
}
