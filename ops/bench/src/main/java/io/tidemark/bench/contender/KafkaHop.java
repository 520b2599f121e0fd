package io.tidemark.bench.contender;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The floor for propagation: a record of an event's size, from a producer with {@code acks=all} and
 * no linger to a consumer that is waiting for it.
 */
public final class KafkaHop implements AutoCloseable {
  private static final TopicPartition PARTITION = new TopicPartition("hop", 0);
  private static final String EVENT = "x".repeat(100);

  private final KafkaProducer<String, String> producer;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final CompletableFuture<Void> consuming;

  /** Tells {@code arrived} of each key, on the consumer's thread. */
  public KafkaHop(String kafka, Consumer<String> arrived) {
    Map<String, Object> address = Map.of("bootstrap.servers", kafka);
    try (Admin admin = Admin.create(address)) {
      admin
          .createTopics(List.of(new NewTopic(PARTITION.topic(), 1, (short) 1)))
          .all()
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    }
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", kafka, "acks", "all", "linger.ms", 0),
            new StringSerializer(),
            new StringSerializer());
    consuming =
        CompletableFuture.runAsync(
            () -> consume(address, arrived), task -> new Thread(task, "kafka-hop").start());
  }

  private void consume(Map<String, Object> address, Consumer<String> arrived) {
    try (var consumer =
        new KafkaConsumer<>(address, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(PARTITION));
      consumer.seek(PARTITION, 0);
      while (!closed.get()) {
        consumer.poll(Duration.ofMillis(200)).forEach(record -> arrived.accept(record.key()));
      }
    }
  }

  public void send(String key) {
    var unused = producer.send(new ProducerRecord<>(PARTITION.topic(), key, EVENT));
  }

  @Override
  public void close() {
    closed.set(true);
    producer.close();
    consuming.join();
  }
}
