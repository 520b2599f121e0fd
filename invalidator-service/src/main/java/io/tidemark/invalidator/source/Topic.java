package io.tidemark.invalidator.source;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the brokers say about a topic. A consumer cannot be asked instead: it reports no lag while
 * its broker is dead, and its own requests wait behind the fetch in flight.
 */
public final class Topic {
  private static final Logger LOG = LoggerFactory.getLogger(Topic.class);

  private final Brokers brokers;
  private final String name;

  public Topic(Brokers brokers, String name) {
    this.brokers = brokers;
    this.name = name;
  }

  public Brokers brokers() {
    return brokers;
  }

  public String name() {
    return name;
  }

  TopicPartition partition(int number) {
    return new TopicPartition(name, number);
  }

  /** Changes if the topic is deleted and created again. */
  public Uuid id() {
    return requireNonNull(
            brokers.ask(admin -> admin.describeTopics(List.of(name)).allTopicNames()).get(name))
        .topicId();
  }

  /** The oldest records that Kafka still has. */
  public Checkpoint start() {
    return offsets(OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** The high watermarks: everything that Kafka has acknowledged lies before them. */
  public Checkpoint end() {
    return offsets(OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Like {@link #end}, but before any open transaction. Creates the topic if it is missing. */
  Checkpoint stableEnd() {
    try {
      if (isCompacted().orElse(false)) {
        throw new KafkaException(
            "topic " + name + " is compacted, which loses events: set cleanup.policy=delete");
      }
      return offsets(OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    } catch (UnknownTopicOrPartitionException e) {
      brokers.create(
          name,
          brokers.settings().partitions(),
          Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE));
      return offsets(OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }
  }

  /** Sets the offsets of the region's consumer group, which has no members. */
  public void commit(String region, List<Long> applied) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (int partition = 0; partition < applied.size(); partition++) {
      offsets.put(partition(partition), new OffsetAndMetadata(applied.get(partition)));
    }
    brokers.ask(admin -> admin.alterConsumerGroupOffsets(name + '.' + region, offsets).all());
  }

  private Checkpoint offsets(OffsetSpec which, IsolationLevel isolation) {
    return brokers
        .ask(unused -> completedFuture(new Survey(brokers, Set.of(name), which, isolation)))
        .of(name);
  }

  /** Compaction removes records from the middle of a topic. Empty if we may not ask. */
  public Optional<Boolean> isCompacted() {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
    try {
      var config =
          requireNonNull(
              brokers.ask(admin -> admin.describeConfigs(List.of(topic)).all()).get(topic));
      var policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
      return Optional.ofNullable(policy)
          .map(set -> set.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT));
    } catch (AuthorizationException e) {
      LOG.debug("May not read the configuration of {}", name, e);
      return Optional.empty();
    }
  }
}
