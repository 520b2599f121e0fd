package io.tidemark.invalidator.source;

import static java.util.Objects.requireNonNull;

import io.tidemark.invalidator.source.Checkpoint.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** The offsets of any number of topics, in three round trips. A topic that fails, fails alone. */
public final class Survey {
  private final Brokers brokers;
  private final Map<String, Checkpoint> found = new HashMap<>();
  private final Map<String, KafkaException> failed = new HashMap<>();

  Survey(Brokers brokers, Set<String> names, OffsetSpec which, IsolationLevel isolation) {
    this.brokers = brokers;
    Map<String, TopicDescription> topics = new HashMap<>();
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    describe(
        names,
        (name, topic) -> {
          check(topic);
          topics.put(name, topic);
          partitionsOf(topic).forEach(partition -> request.put(partition, which));
        });
    ListOffsetsResult offsets =
        brokers.admin().listOffsets(request, new ListOffsetsOptions(isolation));
    topics.forEach(
        (name, topic) -> attempt(name, () -> found.put(name, checkpoint(topic, offsets))));
    // Offsets are asked for by name, and mean nothing if the name has passed to another topic.
    describe(
        found.keySet(),
        (name, topic) -> {
          Uuid before = of(name).topicId();
          if (!topic.topicId().equals(before)) {
            throw new KafkaException("topic " + name + " was recreated");
          }
        });
  }

  /** The high watermarks: everything that Kafka has acknowledged lies before them. */
  public static Survey ofEnds(Brokers brokers, Set<String> topics) {
    return new Survey(brokers, topics, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Throws the topic's failure, if it had one. */
  public Checkpoint of(String topic) {
    KafkaException failure = failed.get(topic);
    if (failure != null) {
      throw failure;
    }
    return requireNonNull(found.get(topic));
  }

  private void describe(Set<String> names, BiConsumer<String, TopicDescription> each) {
    if (!names.isEmpty()) {
      brokers
          .admin()
          .describeTopics(names)
          .topicNameValues()
          .forEach((name, reply) -> attempt(name, () -> each.accept(name, Brokers.await(reply))));
    }
  }

  private void attempt(String topic, Runnable step) {
    try {
      step.run();
    } catch (KafkaException e) {
      failed.put(topic, e);
    }
  }

  private static void check(TopicDescription topic) {
    if (topic.partitions().size() > Checkpoint.MAX_PARTITIONS) {
      throw new KafkaException(
          "topic %s has %d partitions; the limit is %d"
              .formatted(topic.name(), topic.partitions().size(), Checkpoint.MAX_PARTITIONS));
    }
    // Asking for its offsets would wait out the timeout, and the other topics with it.
    if (topic.partitions().stream()
        .anyMatch(partition -> partition.leader() == null || partition.leader().isEmpty())) {
      throw new KafkaException("topic " + topic.name() + " has a partition with no leader");
    }
  }

  private static Checkpoint checkpoint(TopicDescription topic, ListOffsetsResult offsets) {
    return new Checkpoint(
        topic.topicId(),
        partitionsOf(topic).stream()
            .map(partition -> Brokers.await(offsets.partitionResult(partition)))
            .map(at -> new Position(at.offset(), at.leaderEpoch().orElse(-1), 0))
            .toList());
  }

  private static List<TopicPartition> partitionsOf(TopicDescription topic) {
    return IntStream.range(0, topic.partitions().size())
        .mapToObj(partition -> new TopicPartition(topic.name(), partition))
        .toList();
  }
}
