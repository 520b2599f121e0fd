package io.tidemark.publisher;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Where the sender's producer comes from. Used by that thread alone. */
sealed interface ProducerSource {
  /** May look up host names, and so may block or throw. */
  Producer<byte[], byte[]> get();

  /** Closes the producer if it is ours, so that the next {@link #get} makes a new one. */
  void discard();

  /** The user's producer, whose settings cannot be seen. */
  record Borrowed(Producer<byte[], byte[]> producer) implements ProducerSource {
    @Override
    public Producer<byte[], byte[]> get() {
      return producer;
    }

    @Override
    public void discard() {}
  }

  final class Owned implements ProducerSource {
    private static final int KAFKA_BATCH_BYTES = 16 << 10;

    private final Map<String, Object> settings;
    private @Nullable Producer<byte[], byte[]> producer;

    Owned(Map<String, Object> settings) {
      this.settings = new HashMap<>(settings);
    }

    @Override
    public Producer<byte[], byte[]> get() {
      if (producer == null) {
        producer =
            new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
      }
      return producer;
    }

    @Override
    public void discard() {
      Producer<byte[], byte[]> old = producer;
      producer = null;
      if (old != null) {
        try {
          shrinkBatchesIfSplit(old);
        } finally {
          old.close(Duration.ZERO);
        }
      }
    }

    /**
     * An older Kafka client splits a batch that is too large for the topic into batches of the same
     * size, over and over, and never answers. The next producer would do so too.
     */
    private void shrinkBatchesIfSplit(Producer<byte[], byte[]> old) {
      boolean split =
          old.metrics().values().stream()
              .filter(metric -> metric.metricName().name().equals("batch-split-total"))
              .anyMatch(metric -> metric.metricValue() instanceof Double total && total > 0);
      if (split) {
        Object size = settings.getOrDefault(ProducerConfig.BATCH_SIZE_CONFIG, KAFKA_BATCH_BYTES);
        settings.put(
            ProducerConfig.BATCH_SIZE_CONFIG, Integer.parseInt(size.toString().strip()) / 16);
      }
    }
  }
}
