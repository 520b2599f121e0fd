package io.tidemark.invalidator.source;

import static io.tidemark.invalidator.source.Brokers.await;
import static java.util.Objects.requireNonNull;

import io.tidemark.Namespace;
import io.tidemark.invalidator.source.Checkpoint.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the brokers say about a namespace's topic. A consumer cannot be asked instead: it reports no
 * lag while its broker is dead, and its own requests wait behind the fetch in flight.
 */
public final class Topic {
  private static final Logger LOG = LoggerFactory.getLogger(Topic.class);

  private final Brokers brokers;
  private final String name;

  public Topic(Brokers brokers, Namespace namespace) {
    this.brokers = brokers;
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
      brokers.create(
          name,
          brokers.settings().partitions(),
          Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE));
      return end(IsolationLevel.READ_COMMITTED);
    }
  }

  /** Sets the offsets of the region's consumer group, which has no members. */
  public void commit(String region, List<Long> applied) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (int partition = 0; partition < applied.size(); partition++) {
      offsets.put(
          new TopicPartition(name, partition), new OffsetAndMetadata(applied.get(partition)));
    }
    await(brokers.admin().alterConsumerGroupOffsets(name + '.' + region, offsets).all());
  }

  private Checkpoint end(IsolationLevel isolation) {
    TopicDescription topic = describe();
    List<TopicPartition> partitions =
        IntStream.range(0, topic.partitions().size())
            .mapToObj(partition -> new TopicPartition(name, partition))
            .toList();
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, OffsetSpec.latest()));
    var ends = await(brokers.admin().listOffsets(request, new ListOffsetsOptions(isolation)).all());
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
    var topics = await(brokers.admin().describeTopics(List.of(name)).allTopicNames());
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
      var config =
          requireNonNull(await(brokers.admin().describeConfigs(List.of(topic)).all()).get(topic));
      var policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
      if (policy != null && policy.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT)) {
        throw new KafkaException(
            "topic " + name + " is compacted, which loses events: set cleanup.policy=delete");
      }
    } catch (AuthorizationException e) {
      LOG.debug("May not read the configuration of {}", name, e);
    }
  }
}
