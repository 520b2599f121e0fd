package io.tidemark.invalidator.source;

import io.tidemark.Namespace;
import io.tidemark.event.EventCodec;
import io.tidemark.event.Oversized;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** Publishes a relay's events a batch at a time, from one thread. */
public final class EventSink implements AutoCloseable {
  /** A record for the event with this index. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Part(int event, byte[] value) {}

  private final Brokers brokers;
  private final String topic;
  private @Nullable Producer<byte[], byte[]> producer;

  public EventSink(Brokers brokers, Namespace namespace) {
    this.brokers = brokers;
    this.topic = namespace.topic();
  }

  /**
   * Returns once Kafka has acknowledged every event. One that is too large for the topic is split.
   *
   * @return by index, those that are too large and have no target, with Kafka's words
   * @throws KafkaException if the fate of any is unknown
   */
  public Map<Integer, String> publish(List<byte[]> events) {
    Map<Integer, String> refused = new HashMap<>();
    List<Part> parts = new ArrayList<>();
    events.forEach(event -> parts.add(new Part(parts.size(), event)));
    try {
      for (List<Part> round = parts; !round.isEmpty(); ) {
        round = send(round, refused);
      }
      return refused;
    } catch (RuntimeException e) {
      close(); // What it still holds will be sent again.
      throw e;
    }
  }

  /** Returns what has to be sent in place of the parts that were too large. */
  private List<Part> send(List<Part> parts, Map<Integer, String> refused) {
    if (producer == null) {
      producer = brokers.newProducer();
    }
    List<Future<?>> answers = new ArrayList<>();
    for (Part part : parts) {
      Future<?> answer = producer.send(new ProducerRecord<>(topic, part.value));
      if (answer.isDone()) {
        var unused = tooLarge(answer); // Or every send would wait out the same outage.
      }
      answers.add(answer);
    }
    List<Part> smaller = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      RecordTooLargeException refusal = tooLarge(answers.get(i));
      if (refusal != null) {
        List<byte[]> values = Oversized.split(part.value);
        values.forEach(value -> smaller.add(new Part(part.event, value)));
        if (values.isEmpty()) {
          if (!EventCodec.decode(part.value).targets().isEmpty()) {
            throw refusal; // No event fits this topic.
          }
          refused.put(
              part.event, "it has no target, and Kafka refused it: " + refusal.getMessage());
        }
      }
    }
    return smaller;
  }

  private static @Nullable RecordTooLargeException tooLarge(Future<?> answer) {
    try {
      Brokers.await(answer);
      return null;
    } catch (RecordTooLargeException e) {
      return e;
    }
  }

  @Override
  public void close() {
    Producer<byte[], byte[]> old = producer;
    producer = null;
    if (old != null) {
      old.close(Duration.ZERO);
    }
  }
}
