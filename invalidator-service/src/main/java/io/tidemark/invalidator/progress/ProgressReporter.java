package io.tidemark.invalidator.progress;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.Namespace;
import io.tidemark.event.Progress;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.status.Regions;
import io.tidemark.invalidator.work.Job;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the region's progress whenever it changes, for publishers that wait for it, and its
 * status every second, for other regions' operators.
 */
public final class ProgressReporter implements Job {
  private static final Duration INTERVAL = Duration.ofMillis(20);
  private static final Duration HEARTBEAT = Duration.ofSeconds(5);
  private static final Duration STATUS_INTERVAL = Duration.ofSeconds(1);
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** Readers start from the beginning, so it has to stay small. */
  private static final Map<String, String> TOPIC =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete",
          TopicConfig.RETENTION_MS_CONFIG, "" + Progress.RETENTION.toMillis(),
          TopicConfig.SEGMENT_BYTES_CONFIG, "" + (4 << 20));

  private final RegionProgress progress;
  private final Regions regions;
  private final Brokers brokers;
  private final String topic;
  private @Nullable Producer<byte[], byte[]> producer;
  private @Nullable Progress sent;
  private long sentAt;
  private long statusDue = System.nanoTime();

  public ProgressReporter(
      RegionProgress progress, Regions regions, Brokers brokers, Namespace namespace) {
    this.regions = regions;
    this.progress = progress;
    this.brokers = brokers;
    this.topic = namespace.progressTopic();
  }

  @Override
  public void step() throws InterruptedException {
    Progress now = progress.now();
    if (!now.equals(sent) || System.nanoTime() - sentAt > HEARTBEAT.toNanos()) {
      send(new ProducerRecord<>(topic, now.region().getBytes(UTF_8), now.encode()));
      sent = now;
      sentAt = System.nanoTime();
    }
    if (System.nanoTime() - statusDue >= 0) {
      statusDue = System.nanoTime() + STATUS_INTERVAL.toNanos();
      send(regions.toRecord(topic));
    }
    Thread.sleep(INTERVAL.toMillis());
  }

  private void send(ProducerRecord<byte[], byte[]> record) {
    try {
      Brokers.await(producer().send(record));
    } catch (KafkaException e) {
      finish(); // The topic may have been deleted.
      throw e;
    }
  }

  @Override
  public Duration retryDelay() {
    return RETRY;
  }

  private Producer<byte[], byte[]> producer() {
    if (producer == null) {
      if (!brokers.has(topic)) {
        brokers.create(topic, 1, TOPIC);
      }
      producer = brokers.newProducer();
    }
    return producer;
  }

  @Override
  public void finish() {
    Producer<byte[], byte[]> old = producer;
    producer = null;
    if (old != null) {
      old.close(Duration.ZERO);
    }
  }
}
