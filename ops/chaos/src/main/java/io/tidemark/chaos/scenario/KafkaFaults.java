package io.tidemark.chaos.scenario;

import static java.util.stream.Collectors.toMap;

import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Kafka that dies, hangs, forgets or grows. */
final class KafkaFaults {
  private KafkaFaults() {}

  static void kill(World world) {
    world.timeline().during("Kafka is killed", world.kafka()::kill);
    world.outlastMaxStaleness();
    world.timeline().during("Kafka starts again", world.kafka()::restart);
  }

  static void freeze(World world) {
    world.timeline().during("Kafka is frozen", world.kafka()::freeze);
    world.outlastMaxStaleness();
    world.timeline().during("Kafka is thawed", world.kafka()::thaw);
  }

  static void loseHistory(World world) {
    deleteUnreadRecords(world);
    world.awaitRecovery();
    world.revisitDormantRows();
    InvalidatorFaults.whileFrozen(world, () -> recreateTopic(world));
  }

  static void deleteUnreadRecords(World world) {
    InvalidatorFaults.whileFrozen(
        world,
        () -> {
          // Past this, no fetch that was sent before the freeze is still waiting for records.
          world.timeline().pass(600);
          long unreadFrom = sum(offsets(world, 0, World.PARTITIONS, OffsetSpec::latest));
          world.timeline().pass(600);
          Map<TopicPartition, RecordsToDelete> all =
              offsets(world, 0, World.PARTITIONS, OffsetSpec::latest).entrySet().stream()
                  .collect(
                      toMap(
                          Map.Entry::getKey, end -> RecordsToDelete.beforeOffset(end.getValue())));
          join(world.admin().deleteRecords(all).all());
          long lost = sum(offsets(world, 0, World.PARTITIONS, OffsetSpec::earliest)) - unreadFrom;
          world.timeline().confirm(lost > 0, lost + " records that eu had not read are deleted");
        });
  }

  private static void recreateTopic(World world) {
    Timeline timeline = world.timeline();
    Uuid old = describe(world).topicId();
    timeline.pass(1_000);
    join(world.admin().deleteTopics(List.of(world.namespace().topic())).all());
    world.createTopic();
    timeline.await(
        "the topic is recreated, with another id",
        () -> {
          try {
            return !describe(world).topicId().equals(old);
          } catch (CompletionException notYet) {
            return false;
          }
        });
    timeline.pass(1_000);
  }

  /** First with the invalidator watching, and then behind its back. */
  static void addPartitions(World world) {
    growTo(world, World.PARTITIONS, 2 * World.PARTITIONS);
    world.timeline().pass(World.MAX_STALENESS.toMillis());
    InvalidatorFaults.whileFrozen(
        world, () -> growTo(world, 2 * World.PARTITIONS, 4 * World.PARTITIONS));
    world.timeline().pass(World.MAX_STALENESS.toMillis());
    world.measurements().survivorsInL2("partitions are added");
  }

  private static void growTo(World world, int from, int to) {
    String topic = world.namespace().topic();
    join(world.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(to))).all());
    world
        .timeline()
        .await(
            "the topic has " + to + " partitions", () -> describe(world).partitions().size() == to);
    world
        .timeline()
        .await(
            "the new partitions have events",
            () -> sum(offsets(world, from, to, OffsetSpec::latest)) > 50);
  }

  private static TopicDescription describe(World world) {
    List<String> topic = List.of(world.namespace().topic());
    return join(world.admin().describeTopics(topic).allTopicNames()).values().iterator().next();
  }

  private static Map<TopicPartition, Long> offsets(
      World world, int from, int to, Supplier<OffsetSpec> which) {
    Map<TopicPartition, OffsetSpec> query =
        IntStream.range(from, to)
            .mapToObj(partition -> new TopicPartition(world.namespace().topic(), partition))
            .collect(toMap(partition -> partition, partition -> which.get()));
    return join(world.admin().listOffsets(query).all()).entrySet().stream()
        .collect(toMap(Map.Entry::getKey, found -> found.getValue().offset()));
  }

  private static long sum(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().mapToLong(offset -> offset).sum();
  }

  private static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
