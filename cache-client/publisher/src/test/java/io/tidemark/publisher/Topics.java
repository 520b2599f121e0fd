package io.tidemark.publisher;

import static java.util.stream.Collectors.toSet;
import static org.awaitility.Awaitility.await;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.event.EventCodec;
import io.tidemark.stack.KafkaBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The invalidator's side of a broker: it creates topics and reads what was committed. */
record Topics(KafkaBroker broker) {
  void create(Namespace namespace, int partitions, Map<String, String> config) {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()))) {
      NewTopic topic = new NewTopic(namespace.topic(), partitions, (short) 1).configs(config);
      Outcomes.resultOf(
          admin.createTopics(List.of(topic)).all().toCompletionStage().toCompletableFuture());
    }
  }

  /** Reads from the start until at least {@code count} records have come. */
  List<ConsumerRecord<byte[], byte[]>> read(Namespace namespace, int count) {
    return readUntil(namespace, records -> records.size() >= count);
  }

  /** Reads from the start until these tags have come, and returns the records. */
  List<ConsumerRecord<byte[], byte[]>> awaitTags(Namespace namespace, List<String> tags) {
    return readUntil(
        namespace,
        records ->
            records.stream()
                .flatMap(record -> EventCodec.decode(record.value()).targets().stream())
                .collect(toSet())
                .containsAll(tags.stream().map(Target.Tag::new).toList()));
  }

  private List<ConsumerRecord<byte[], byte[]>> readUntil(
      Namespace namespace, Predicate<List<ConsumerRecord<byte[], byte[]>>> enough) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            broker.bootstrap(),
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20,
            "isolation.level",
            "read_committed");
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(
          consumer.partitionsFor(namespace.topic()).stream()
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList());
      await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .atMost(Outcomes.PATIENCE)
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return enough.test(records);
              });
    }
    return records;
  }

  /** The receipts that a consumer works out for the records. */
  List<Receipt> receipts(Namespace namespace, int count) {
    return read(namespace, count).stream()
        .map(r -> Receipt.of(namespace, r.partition(), r.offset(), r.timestamp(), r.value()))
        .toList();
  }
}
