package io.tidemark.invalidator.source;

import static java.util.stream.Collectors.joining;

import io.tidemark.Namespace;
import io.tidemark.publisher.InvalidationPublisher;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection to one Kafka cluster. An admin client has one call in flight to each broker, so jobs
 * that must not wait for each other each have their own.
 */
public final class Brokers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Brokers.class);
  private static final int TIMEOUT_MILLIS = 3000;

  private final KafkaSettings settings;

  /**
   * Calls queue here, where they do not use up their timeout, or a long queue would fail them all.
   */
  private final Semaphore turns = new Semaphore(4, true);

  private @Nullable Admin admin;

  public Brokers(KafkaSettings settings) {
    this.settings = settings;
  }

  public KafkaSettings settings() {
    return settings;
  }

  public boolean has(String topic) {
    try {
      ask(admin -> admin.describeTopics(List.of(topic)).allTopicNames());
      return true;
    } catch (UnknownTopicOrPartitionException e) {
      return false;
    }
  }

  /** Creates a topic with up to three replicas, or says how an operator can. */
  public void create(String topic, int partitions, Map<String, String> own) {
    short replicas = (short) Math.min(3, ask(admin -> admin.describeCluster().nodes()).size());
    Map<String, String> config = new TreeMap<>(own);
    config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicas == 3 ? "2" : "1");
    try {
      ask(
          admin ->
              admin
                  .createTopics(List.of(new NewTopic(topic, partitions, replicas).configs(config)))
                  .all());
      LOG.info("Created topic {}", topic);
    } catch (TopicExistsException e) {
      LOG.debug("Another invalidator created {} first", topic, e);
    } catch (AuthorizationException | PolicyViolationException e) {
      throw new KafkaException(
          ("topic %s does not exist and Kafka refused to create it (%s). Create it with:"
                  + " kafka-topics.sh --create --topic %1$s --partitions %d --replication-factor %d%s")
              .formatted(
                  topic,
                  e.getMessage(),
                  partitions,
                  replicas,
                  config.entrySet().stream()
                      .map(setting -> " --config " + setting)
                      .collect(joining())));
    }
  }

  /**
   * It sees only committed records, and neither commits nor skips by itself. The caller closes it.
   */
  public Consumer<byte[], byte[]> newConsumer(Map<String, Object> own) {
    Map<String, Object> config = new HashMap<>(own);
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 4 << 20);
    return new KafkaConsumer<>(
        settings.clientConfig(config), new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** It waits for all replicas, and gives up within seconds. The caller closes it. */
  public Producer<byte[], byte[]> newProducer() {
    Map<String, Object> config =
        Map.of(
            ProducerConfig.ACKS_CONFIG,
            "all",
            ProducerConfig.LINGER_MS_CONFIG,
            0,
            ProducerConfig.BATCH_SIZE_CONFIG,
            128 << 10,
            ProducerConfig.BUFFER_MEMORY_CONFIG,
            16 << 20,
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
            TIMEOUT_MILLIS + 1000,
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            TIMEOUT_MILLIS,
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
            TIMEOUT_MILLIS);
    return new KafkaProducer<>(
        settings.clientConfig(config), new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** The publisher that write services use. The caller closes it. */
  public InvalidationPublisher newPublisher(Namespace namespace) {
    return InvalidationPublisher.builder()
        .properties(settings.clientConfig(Map.of()))
        .namespace(namespace.name())
        .timeout(Duration.ofSeconds(5))
        .build();
  }

  <T> T ask(Function<Admin, Future<T>> question) {
    try {
      turns.acquire();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    try {
      return await(question.apply(admin()));
    } finally {
      turns.release();
    }
  }

  /** Made on first use, because making it fails while no broker's name resolves. */
  synchronized Admin admin() {
    if (admin == null) {
      admin =
          Admin.create(
              settings.clientConfig(
                  Map.of(
                      AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS,
                      AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS)));
    }
    return admin;
  }

  public static <T> T await(Future<T> reply) {
    try {
      return reply.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException kafka ? kafka : new KafkaException(e);
    }
  }

  @Override
  public synchronized void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}
