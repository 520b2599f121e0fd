package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.event.Oversized;
import io.tidemark.publisher.Backlog.Attempt;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Makes every call to Kafka's producer, on a thread of its own, and acts on the answers. Creating a
 * producer blocks on DNS, and {@code send} blocks without the topic's metadata or with a full
 * buffer.
 */
final class Sender {
  final Loop loop;

  private final Namespace namespace;
  private final String topic;
  private final ProducerSource producers;
  private final boolean borrowed;
  private final Backlog backlog;
  private final Futures futures;
  private final Failures failures;
  private final CountDownLatch triedToCreate = new CountDownLatch(1);
  private volatile @Nullable RuntimeException misconfiguration;

  /** The producer's own thread, once it has brought an answer. An Error ends it for good. */
  private volatile @Nullable Thread ioThread;

  /** The backlog's round that the producer was made for. Confined to the thread. */
  private int round;

  Sender(
      String threadName,
      Namespace namespace,
      ProducerSource producers,
      Backlog backlog,
      Futures futures,
      Failures failures) {
    this.namespace = namespace;
    this.topic = namespace.topic();
    this.producers = producers;
    this.borrowed = producers instanceof ProducerSource.Borrowed;
    this.backlog = backlog;
    this.futures = futures;
    this.failures = failures;
    this.loop = new Loop(threadName, this::step, this::end);
  }

  /** Returns Kafka's objection to the settings, if it raises one within {@code patience}. */
  @Nullable RuntimeException start(Duration patience) {
    loop.start();
    try {
      return triedToCreate.await(patience.toNanos(), NANOSECONDS) ? misconfiguration : null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  /** Our own producer is replaced if its thread ends. The user's cannot be. */
  Optional<String> problem() {
    return borrowed && ioThreadHasEnded()
        ? Optional.of("the producer is closed, or its thread has died")
        : loop.problem();
  }

  private boolean ioThreadHasEnded() {
    Thread thread = ioThread;
    return thread != null && !thread.isAlive();
  }

  private void step() throws InterruptedException {
    if (triedToCreate.getCount() > 0) {
      createProducer();
    }
    if (!borrowed && ioThreadHasEnded()) {
      backlog.recall();
      ioThread = null;
    }
    Attempt attempt = backlog.take();
    if (attempt != null) {
      try {
        send(attempt);
      } catch (RuntimeException | Error e) {
        backlog.recall(); // Nobody knows what state the producer is in.
        throw e;
      }
    }
  }

  private void end() {
    backlog.recall(); // So that what the closing producer fails is not taken for a refusal.
    producers.discard();
  }

  private void createProducer() {
    try {
      producers.get();
    } catch (RuntimeException e) {
      failures.obstacle(e);
      if (Setback.of(e, borrowed) != Setback.OUTAGE) {
        misconfiguration = e;
      }
    } finally {
      triedToCreate.countDown();
    }
  }

  private void send(Attempt attempt) throws InterruptedException {
    if (attempt.round() != round) {
      // Some failures break a producer for good, and a new one reads its credentials again.
      round = attempt.round();
      producers.discard();
      ioThread = borrowed ? ioThread : null;
    }
    Answer answer = new Answer(attempt);
    try {
      var unused =
          producers
              .get()
              .send(
                  new ProducerRecord<>(topic, attempt.partition(), null, attempt.value()), answer);
    } catch (RuntimeException e) {
      if (Thread.interrupted()) {
        backlog.retry(attempt);
        throw new InterruptedException();
      }
      onFailure(attempt, e);
      return;
    }
    if (!answer.failed) {
      attempt.event().handedOver = true;
      failures.obstacle(null);
    }
  }

  /** Runs on Kafka's I/O thread, or inside {@code send} if the record was turned away. */
  private final class Answer implements Callback {
    private final Attempt attempt;
    private volatile boolean failed;

    Answer(Attempt attempt) {
      this.attempt = attempt;
    }

    @Override
    public void onCompletion(RecordMetadata metadata, @Nullable Exception failure) {
      try {
        if (Thread.currentThread().getName().startsWith(KafkaProducer.NETWORK_THREAD_PREFIX)) {
          ioThread = Thread.currentThread();
        }
        if (failure == null) {
          onSuccess(attempt, metadata);
        } else {
          failed = true;
          onFailure(attempt, failure);
        }
      } catch (Error e) {
        // It would end Kafka's thread. The backlog recalls a record that it has heard nothing of.
      }
    }
  }

  private void onSuccess(Attempt attempt, RecordMetadata metadata) {
    Publication event = attempt.event();
    // Our own producer has acks=all, and lacks an offset only for a retry that was a duplicate.
    if (borrowed && !metadata.hasOffset()) {
      PublishException failure = failures.unacknowledged();
      failures.refusal(failure);
      futures.fail(event, failure);
      backlog.abandon(attempt); // Another copy would not be acknowledged either.
      return;
    }
    failures.accepted();
    // No frame holds all of a split event. Its receipt is made from the whole value, so that it
    // matches no part, and an await falls back on waiting for the log to vouch.
    Receipt receipt =
        Receipt.of(
            namespace, metadata.partition(), metadata.offset(), metadata.timestamp(), event.value);
    backlog.acknowledged(attempt, receipt);
  }

  private void onFailure(Attempt attempt, Exception failure) {
    if (!backlog.isCurrent(attempt)) {
      return;
    }
    Setback setback = Setback.of(failure, borrowed);
    List<byte[]> parts =
        setback == Setback.TOO_LARGE ? Oversized.split(attempt.value()) : List.of();
    if (!parts.isEmpty()) {
      backlog.split(attempt, parts);
    } else if (setback == Setback.OUTAGE) {
      failures.obstacle(failure);
      backlog.retry(attempt);
    } else if (setback == Setback.NO_TRANSACTION) {
      futures.fail(attempt.event(), failures.abandoned(failure));
      backlog.abandon(attempt);
    } else {
      PublishException refusal = failures.rejected(failure);
      failures.obstacle(failure);
      failures.refusal(refusal);
      if (setback == Setback.FORBIDDEN) {
        futures.failAll(event -> refusal);
      } else {
        futures.fail(attempt.event(), refusal);
      }
      backlog.refused(attempt);
    }
  }
}
