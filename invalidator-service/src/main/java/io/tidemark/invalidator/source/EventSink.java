package io.tidemark.invalidator.source;

import io.tidemark.Namespace;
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
  private final Brokers brokers;
  private final String topic;
  private @Nullable Producer<byte[], byte[]> producer;

  public EventSink(Brokers brokers, Namespace namespace) {
    this.brokers = brokers;
    this.topic = namespace.topic();
  }

  /**
   * Returns once Kafka has acknowledged or refused every event.
   *
   * @return by index, those that it will never take, and why
   * @throws KafkaException if the fate of any is unknown
   */
  public Map<Integer, String> publish(List<byte[]> events) {
    if (producer == null) {
      producer = brokers.newProducer();
    }
    Map<Integer, String> refused = new HashMap<>();
    List<Future<?>> answers = new ArrayList<>();
    try {
      for (byte[] event : events) {
        Future<?> answer = producer.send(new ProducerRecord<>(topic, event));
        if (answer.isDone()) {
          await(answer, answers.size(), refused); // Or every send would wait out the same outage.
        }
        answers.add(answer);
      }
      for (int i = 0; i < answers.size(); i++) {
        await(answers.get(i), i, refused);
      }
      return refused;
    } catch (RuntimeException e) {
      close(); // What it still holds will be sent again.
      throw e;
    }
  }

  private static void await(Future<?> answer, int index, Map<Integer, String> refused) {
    try {
      Brokers.await(answer);
    } catch (RecordTooLargeException e) {
      refused.put(index, "Kafka refused it: " + e.getMessage());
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
