package io.tidemark.invalidator.source;

import static java.util.Objects.requireNonNull;

import io.tidemark.Namespace;
import io.tidemark.invalidator.source.Checkpoint.Position;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the brokers say about a namespace's topic. A consumer cannot be asked instead: it reports no
 * lag while its broker is dead, and its own requests wait behind the fetch in flight.
 */
public final class Topic implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Topic.class);
  private static final int TIMEOUT_MILLIS = 3000;

  private final KafkaSettings settings;
  private final String name;
  private @Nullable Admin admin;

  public Topic(KafkaSettings settings, Namespace namespace) {
    this.settings = settings;
    this.name = namespace.topic();
  }

  /** The high watermarks: everything that Kafka has acknowledged lies before them. */
  public Checkpoint end() {
    return end(IsolationLevel.READ_UNCOMMITTED);
  }

  /** Like {@link #end}, but before any open transaction. Creates the topic if it is missing. */
  Checkpoint stableEnd() {
    try {
      refuseCompaction();
      return end(IsolationLevel.READ_COMMITTED);
    } catch (UnknownTopicOrPartitionException e) {
      create();
      return end(IsolationLevel.READ_COMMITTED);
    }
  }

  /** Sets the offsets of a consumer group that has no members. */
  public void commit(String group, Checkpoint applied) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (int partition = 0; partition < applied.positions().size(); partition++) {
      offsets.put(
          new TopicPartition(name, partition),
          new OffsetAndMetadata(applied.position(partition).offset()));
    }
    await(admin().alterConsumerGroupOffsets(group, offsets).all());
  }

  private Checkpoint end(IsolationLevel isolation) {
    TopicDescription topic = describe();
    List<TopicPartition> partitions =
        IntStream.range(0, topic.partitions().size())
            .mapToObj(partition -> new TopicPartition(name, partition))
            .toList();
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, OffsetSpec.latest()));
    var ends = await(admin().listOffsets(request, new ListOffsetsOptions(isolation)).all());
    // Offsets are asked for by name, and mean nothing if the name has passed to another topic.
    if (!describe().topicId().equals(topic.topicId())) {
      throw new KafkaException("topic " + name + " was recreated");
    }
    return new Checkpoint(
        topic.topicId(),
        partitions.stream()
            .map(partition -> requireNonNull(ends.get(partition)))
            .map(end -> new Position(end.offset(), end.leaderEpoch().orElse(-1), 0))
            .toList());
  }

  private TopicDescription describe() {
    var topics = await(admin().describeTopics(List.of(name)).allTopicNames());
    TopicDescription topic = requireNonNull(topics.get(name));
    if (topic.partitions().size() > Checkpoint.MAX_PARTITIONS) {
      throw new KafkaException(
          "topic %s has %d partitions; the limit is %d"
              .formatted(name, topic.partitions().size(), Checkpoint.MAX_PARTITIONS));
    }
    return topic;
  }

  /** Compaction removes events from the middle of a topic, and no reader can tell. */
  private void refuseCompaction() {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
    try {
      var config = requireNonNull(await(admin().describeConfigs(List.of(topic)).all()).get(topic));
      var policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
      if (policy != null && policy.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
        throw new KafkaException(
            "topic " + name + " is compacted, which loses events: set cleanup.policy=delete");
      }
    } catch (AuthorizationException e) {
      LOG.debug("May not read the configuration of {}", name, e);
    }
  }

  private void create() {
    short replicas = (short) Math.min(3, await(admin().describeCluster().nodes()).size());
    Map<String, String> config =
        Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG,
            replicas == 3 ? "2" : "1");
    NewTopic topic = new NewTopic(name, settings.partitions(), replicas).configs(config);
    try {
      await(admin().createTopics(List.of(topic)).all());
      LOG.info("Created topic {}", name);
    } catch (TopicExistsException e) {
      LOG.debug("Another invalidator created {} first", name, e);
    } catch (AuthorizationException | PolicyViolationException e) {
      throw new KafkaException(
          ("topic %s does not exist and Kafka refused to create it (%s). Create it with:"
                  + " kafka-topics.sh --create --topic %1$s --partitions %d"
                  + " --replication-factor %d --config cleanup.policy=delete")
              .formatted(name, e.getMessage(), settings.partitions(), replicas));
    }
  }

  /** Made on first use, because making it fails while no broker's name resolves. */
  private synchronized Admin admin() {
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

  private static <T> T await(KafkaFuture<T> reply) {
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
