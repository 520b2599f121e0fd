package io.tidemark.publisher;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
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
    private final Map<String, Object> settings;
    private @Nullable Producer<byte[], byte[]> producer;

    Owned(Map<String, Object> settings) {
      this.settings = settings;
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
        old.close(Duration.ZERO);
      }
    }
  }
}
