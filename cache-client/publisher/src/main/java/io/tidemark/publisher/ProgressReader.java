package io.tidemark.publisher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidemark.Namespace;
import io.tidemark.event.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the progress topic. A publisher that never waits for a region never starts it. */
final class ProgressReader {
  private static final Logger log = LoggerFactory.getLogger(InvalidationPublisher.class);
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration REQUEST_LIMIT = Duration.ofSeconds(5);
  private static final long RETRY_MILLIS = 200;

  final Loop loop;

  private final Namespace namespace;
  private final Map<String, Object> connection;
  private final Deliveries deliveries;
  private @Nullable Admin admin;
  private CompletableFuture<String> lastLookup = CompletableFuture.completedFuture("");
  private boolean nextLookupIsOpen;
  private volatile boolean stopped;

  // Confined to the thread.
  private @Nullable Consumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Long> unreadEnds = new HashMap<>();

  ProgressReader(
      String threadName,
      Namespace namespace,
      Map<String, Object> connection,
      Deliveries deliveries) {
    this.namespace = namespace;
    this.connection = connection;
    this.deliveries = deliveries;
    this.loop = new Loop(threadName, this::step, this::closeConsumer);
  }

  /**
   * Kafka's id of the topic that carries the namespace's events, as it is at some moment after this
   * call. Callers share the next lookup, since the admin client sends one at a time.
   */
  synchronized CompletableFuture<String> topicId() {
    if (!nextLookupIsOpen) {
      nextLookupIsOpen = true;
      lastLookup = lastLookup.exceptionally(failure -> "").thenCompose(previous -> lookUp());
    }
    return lastLookup;
  }

  private synchronized CompletionStage<String> lookUp() {
    nextLookupIsOpen = false;
    if (stopped) {
      return new CompletableFuture<>(); // Closing has settled every delivery.
    }
    if (admin == null) {
      admin = Admin.create(connection);
    }
    return admin
        .describeTopics(List.of(namespace.topic()))
        .allTopicNames()
        .thenApply(topics -> requireNonNull(topics.get(namespace.topic())).topicId().toString())
        .toCompletionStage();
  }

  void stop(Duration grace) {
    Admin made;
    synchronized (this) {
      stopped = true;
      made = admin;
    }
    loop.stop(grace);
    if (made != null) {
      made.close(Duration.ZERO); // Outside the lock, which its thread may want.
    }
  }

  private void step() throws InterruptedException {
    try {
      read(consumer != null ? consumer : connect());
    } catch (KafkaException e) {
      closeConsumer();
      if (!stopped) {
        deliveries.cannotRead(e);
        Thread.sleep(RETRY_MILLIS);
      }
    } catch (RuntimeException | Error e) {
      closeConsumer(); // Reports may have been polled and not handed over.
      deliveries.cannotRead(e);
      throw e;
    }
  }

  private Consumer<byte[], byte[]> connect() {
    Map<String, Object> config = new HashMap<>(connection);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.remove(ConsumerConfig.GROUP_ID_CONFIG);
    Consumer<byte[], byte[]> made =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer = made;
    String topic = namespace.progressTopic();
    List<TopicPartition> partitions =
        made.partitionsFor(topic, REQUEST_LIMIT).stream()
            .map(info -> new TopicPartition(topic, info.partition()))
            .toList();
    if (partitions.isEmpty()) {
      throw new UnknownTopicOrPartitionException("no invalidator has created it");
    }
    made.assign(partitions);
    unreadEnds.clear();
    unreadEnds.putAll(made.endOffsets(partitions, REQUEST_LIMIT));
    return made;
  }

  private void read(Consumer<byte[], byte[]> reports) {
    unreadEnds
        .entrySet()
        .removeIf(end -> reports.position(end.getKey(), REQUEST_LIMIT) >= end.getValue());
    deliveries.review(unreadEnds.isEmpty());
    reports.poll(POLL).forEach(this::accept);
  }

  private void closeConsumer() {
    Consumer<byte[], byte[]> old = consumer;
    consumer = null;
    if (old != null) {
      Thread.interrupted(); // Or closing would be cut short.
      old.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private void accept(ConsumerRecord<byte[], byte[]> record) {
    try {
      if (record.value() != null) {
        Progress progress = Progress.decode(record.value());
        deliveries.report(progress.region(), progress, record.timestamp());
      } else if (record.key() != null) {
        deliveries.report(new String(record.key(), UTF_8), null, record.timestamp());
      }
    } catch (IOException e) {
      log.debug(
          "Ignored offset {} of {}, which is not a report", record.offset(), record.topic(), e);
    }
  }
}
