package io.tidemark.publisher;

import static org.apache.kafka.clients.producer.ProducerConfig.ACKS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.BATCH_SIZE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.BUFFER_MEMORY_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.LINGER_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.MAX_BLOCK_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.TRANSACTIONAL_ID_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG;

import io.tidemark.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The settings of the publisher's own producer: the user's, between our defaults and our musts. */
final class ProducerSettings {
  private static final long KAFKA_DELIVERY_TIMEOUT_MILLIS = 120_000;

  private static final int BATCH_BYTES = 128 << 10;

  private ProducerSettings() {}

  /** Refuses a property that would let an event be lost, naming it. */
  static void check(String name, Object value) {
    String text = value instanceof Class<?> type ? type.getName() : value.toString().strip();
    String conflict =
        switch (name) {
          case ACKS_CONFIG ->
              List.of("all", "-1").contains(text.toLowerCase(Locale.ROOT))
                  ? null
                  : "only acks=all keeps an acknowledged event through a broker's failure";
          case ENABLE_IDEMPOTENCE_CONFIG ->
              text.equalsIgnoreCase("true") ? null : "the publisher is always idempotent";
          case TRANSACTIONAL_ID_CONFIG ->
              "the publisher opens no transactions; pass your own producer to use them";
          case KEY_SERIALIZER_CLASS_CONFIG, VALUE_SERIALIZER_CLASS_CONFIG ->
              text.equals(ByteArraySerializer.class.getName())
                  ? null
                  : "the publisher encodes events itself";
          default -> null;
        };
    if (conflict != null) {
      throw new IllegalArgumentException(
          "Kafka property %s cannot be %s: %s".formatted(name, Text.quote(text), conflict));
    }
  }

  /** Those of the user's properties that say how to reach Kafka, and not how to produce. */
  static Map<String, Object> connectionOf(Map<String, Object> given) {
    Map<String, Object> settings = new HashMap<>(given);
    settings
        .keySet()
        .removeIf(
            name ->
                ProducerConfig.configNames().contains(name)
                    && !AdminClientConfig.configNames().contains(name));
    return settings;
  }

  static Map<String, Object> of(Map<String, Object> given, Duration timeout) {
    long millis = timeout.toMillis();
    Map<String, Object> settings = new HashMap<>();
    settings.put(LINGER_MS_CONFIG, 0);
    if (!given.containsKey(BUFFER_MEMORY_CONFIG)) {
      // The broker's cost is mostly per request. A buffer that the user has sized may be too small.
      settings.put(BATCH_SIZE_CONFIG, BATCH_BYTES);
    }
    // Kafka says what it is waiting for only when it gives up, which must be before we do.
    settings.put(MAX_BLOCK_MS_CONFIG, Math.min(millis / 4, 1_000));
    // Leaves time to try another broker after one that hangs.
    settings.put(REQUEST_TIMEOUT_MS_CONFIG, (int) Math.max(1_000, Math.min(millis / 3, 30_000)));
    if (millis > KAFKA_DELIVERY_TIMEOUT_MILLIS) {
      settings.put(DELIVERY_TIMEOUT_MS_CONFIG, (int) millis);
    }
    settings.putAll(given);
    settings.put(ACKS_CONFIG, "all");
    // Left to its default, Kafka would quietly drop idempotence for retries=0. Now it refuses.
    settings.put(ENABLE_IDEMPOTENCE_CONFIG, true);
    return settings;
  }
}
