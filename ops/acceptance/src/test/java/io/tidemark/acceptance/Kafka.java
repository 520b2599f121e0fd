package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Kafka's own clients, as a writer or an operator would use them without Tidemark. */
public final class Kafka {
  private Kafka() {}

  public static Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", Region.kafka().bootstrap()));
  }

  public static Producer<byte[], byte[]> producer(Map<String, Object> properties) {
    Map<String, Object> config = new HashMap<>(properties);
    config.put("bootstrap.servers", Region.kafka().bootstrap());
    config.put("linger.ms", 0);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public static CompletableFuture<Receipt> send(
      Producer<byte[], byte[]> producer, Region region, int partition, String json) {
    Namespace namespace = new Namespace(region.namespace);
    byte[] value = json == null ? null : json.getBytes(UTF_8);
    CompletableFuture<Receipt> receipt = new CompletableFuture<>();
    var unused =
        producer.send(
            new ProducerRecord<>(namespace.topic(), partition, null, value),
            (sent, failure) -> {
              if (failure != null) {
                receipt.completeExceptionally(failure);
              } else {
                byte[] bytes = value == null ? new byte[0] : value;
                receipt.complete(
                    Receipt.of(namespace, partition, sent.offset(), sent.timestamp(), bytes));
              }
            });
    return receipt;
  }
}
