package io.tidemark.differential.harness;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.stack.LocalStack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The harness's own connections to the stack. They last as long as the JVM. */
final class Servers {
  private static Servers servers;

  private final LettuceConnectionFactory redis;
  private final Namespace namespace;
  private final KafkaConsumer<byte[], byte[]> topic;

  private Servers(LocalStack stack) {
    // Tidemark's instances are in the first region, so the two sides never share a Redis.
    redis =
        new LettuceConnectionFactory(
            LettuceConnectionFactory.createRedisConfiguration(
                stack.regions().get(1).redis().nodes().get(0).uri()));
    redis.start();
    namespace = new Namespace(stack.namespace());
    topic =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers", stack.kafka().bootstrap(),
                "auto.offset.reset", "earliest",
                "fetch.max.wait.ms", "5"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    topic.assign(
        topic.partitionsFor(namespace.topic()).stream()
            .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
            .toList());
  }

  static synchronized void connect(LocalStack stack) {
    if (servers == null) {
      servers = new Servers(stack);
    }
  }

  static synchronized Servers get() {
    return servers;
  }

  RedisConnectionFactory referenceRedis() {
    return redis;
  }

  /**
   * The receipts of the events since the last call. They are read from the topic, because an event
   * published only for its receipt would itself be an invalidation that puts have to survive.
   */
  synchronized List<Receipt> newReceipts() {
    List<Receipt> receipts = new ArrayList<>();
    Map<TopicPartition, Long> ends = topic.endOffsets(topic.assignment());
    while (ends.keySet().stream().anyMatch(part -> topic.position(part) < ends.get(part))) {
      for (ConsumerRecord<byte[], byte[]> event : topic.poll(Duration.ofMillis(100))) {
        receipts.add(
            Receipt.of(
                namespace, event.partition(), event.offset(), event.timestamp(), event.value()));
      }
    }
    return receipts;
  }
}
