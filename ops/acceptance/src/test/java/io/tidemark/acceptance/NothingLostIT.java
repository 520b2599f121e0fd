package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.client.AwaitTimeoutException;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import io.tidemark.stack.Hold;
import io.tidemark.stack.RedisNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G1: an event that Kafka has acknowledged is applied, or all that it might touch is dropped. */
class NothingLostIT extends OnOwnRegion {
  private Tidemark instance;
  private TaggedCache<Integer, Integer> cache;

  /** Key 1 carries the tag; key 2 is a bystander. */
  @BeforeEach
  void fill() {
    instance = own(region.client().maxStaleness(Duration.ofHours(1)).build());
    cache = cache(instance);
    cache.get(1, database.loader(tag));
    cache.get(2, database.loader());
    database.write(1);
  }

  @Test
  void eventPublishedWhileTheInvalidatorIsDeadIsAppliedAndNothingElseDropped() {
    region.invalidator.kill();
    var published = region.publisher.invalidateTags(tag);
    published.join();
    region.invalidator.restart();

    applied(published, instance);
    assertNothingStale();
    assertThat(cache(instance(region)).getIfPresent(2)).isEqualTo(1);
  }

  @Test
  void appendWhoseRequestOrReplyIsLostIsMadeGood() {
    Hold request = own(region.redis.faults().holdRequest("t:" + tag));
    var published = region.publisher.invalidateTags(tag);
    request.awaitHeld();
    Hold reply = own(region.redis.faults().holdReplyTo("t:" + tag));
    request.drop();
    reply.awaitHeld();
    reply.drop();

    applied(published, instance);
    applied(region.publisher.invalidateTags(tag + "next"), instance);
    assertNothingStale();
  }

  @Test
  void framesThatRedisLosesAreAppendedAgain() {
    region.onEveryPrimary("SAVE");
    var published = region.publisher.invalidateTags(tag);
    applied(published, instance);
    region.awaitPurge();

    region.invalidator.freeze();
    try {
      region.redis.nodes().forEach(RedisNode::kill);
      region.redis.nodes().forEach(RedisNode::restart);
      await().ignoreExceptions().until(() -> region.holds(name, 1));
      await().until(() -> cache(instance).getIfPresent(2) != null); // A new, empty L1.
      assertThat(cache(instance).getIfPresent(1)).as("the entry that came back").isNull();
    } finally {
      region.invalidator.thaw();
    }
    Tidemark newcomer = instance(region);
    applied(published, newcomer);
    assertThat(cache(newcomer).getIfPresent(1)).isNull();
    assertNothingStale();
  }

  @Test
  void wipedRedisVoidsEveryL1() {
    region.invalidator.freeze();
    Receipt receipt;
    try {
      receipt = region.publisher.invalidateTags(tag).join();
      region.onEveryPrimary("FLUSHALL");
      region.onEveryPrimary("SCRIPT", "FLUSH");
    } finally {
      region.invalidator.thaw();
    }
    instance.await(receipt, PATIENCE);

    assertThat(cache.getIfPresent(2)).isNull();
    assertNothingStale();
  }

  @Test
  void recordsDeletedBeforeTheyWereReadVoidEverything() throws Exception {
    region.invalidator.kill();
    Receipt receipt = region.publisher.invalidateTags(tag).join();
    TopicPartition partition = new TopicPartition(topic(), receipt.partition());
    own(Kafka.admin())
        .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(receipt.offset() + 1)))
        .all()
        .get();
    region.invalidator.restart();

    instance.await(receipt, PATIENCE);
    assertNothingStale();
    assertThat(region.invalidatorLog()).contains("Kafka no longer has the records");
  }

  @Test
  void offsetInARecreatedTopicDoesNotSatisfyAwait() throws Exception {
    var producer = own(Kafka.producer(Map.of()));
    applied(Kafka.send(producer, region, 0, "{\"tags\":\"other\"}"), instance);
    Admin admin = own(Kafka.admin());
    region.invalidator.freeze();
    Receipt receipt;
    try {
      admin.deleteTopics(List.of(topic())).all().get();
      await()
          .ignoreExceptions()
          .untilAsserted(
              () -> admin.createTopics(List.of(new NewTopic(topic(), 3, (short) 1))).all().get());
      receipt = Kafka.send(own(Kafka.producer(Map.of())), region, 0, json()).join();
      assertThat(receipt.offset()).isZero();
      assertThatThrownBy(() -> instance.await(receipt, Duration.ofMillis(500)))
          .isInstanceOf(AwaitTimeoutException.class);
    } finally {
      region.invalidator.thaw();
    }
    instance.await(receipt, PATIENCE);
    assertNothingStale();
  }

  @Test
  void partitionAddedLaterIsRead() throws Exception {
    Admin admin = own(Kafka.admin());
    int count =
        admin
            .describeTopics(List.of(topic()))
            .allTopicNames()
            .get()
            .get(topic())
            .partitions()
            .size();
    admin.createPartitions(Map.of(topic(), NewPartitions.increaseTo(count + 1))).all().get();

    applied(Kafka.send(own(Kafka.producer(Map.of())), region, count, json()), instance);
    assertThat(cache.getIfPresent(2)).isEqualTo(1);
    assertNothingStale();
  }

  @Test
  void eventBehindAnOpenTransactionIsNotVouchedFor() {
    var transactional = own(Kafka.producer(Map.of("transactional.id", marker)));
    transactional.initTransactions();
    transactional.beginTransaction();
    Kafka.send(transactional, region, 0, "{\"caches\":\"" + name + "\"}").join();
    Receipt hidden = Kafka.send(own(Kafka.producer(Map.of())), region, 0, json()).join();

    assertThatThrownBy(() -> instance.await(hidden, Duration.ofSeconds(1)))
        .isInstanceOf(AwaitTimeoutException.class);
    transactional.abortTransaction();
    instance.await(hidden, PATIENCE);

    assertThat(cache.getIfPresent(2)).as("the aborted event does nothing").isEqualTo(1);
    assertNothingStale();
  }

  @Test
  void subscriberThatIsCutOffCatchesUpAndListensAgain() {
    try (var unused = region.redis.faults().swallowRepliesOnConnectionsThatSent("SUBSCRIBE")) {
      applied(region.publisher.invalidateTags(tag), instance);
      assertThat(cache.getIfPresent(1)).isNull();
      assertThat(cache.getIfPresent(2)).as("replayed, not flushed").isEqualTo(1);
      region.onEveryPrimary("CLIENT", "KILL", "TYPE", "pubsub");
    }
    await().until(this::someoneListens);
    assertNothingStale();
  }

  @Test
  void instanceThatMissedMoreThanTheLogHoldsTrustsNothingOlder() {
    region.onEveryPrimary("ACL", "SETUSER", "reader", "on", ">secret", "~*", "&*", "+@all");
    String asReader = region.redis.uri().replace("//", "//reader:secret@");
    Tidemark cutOff =
        own(region.client().redis(asReader).maxStaleness(Duration.ofHours(1)).build());
    TaggedCache<Integer, Integer> itsCache = cache(cutOff);
    assertThat(itsCache.getIfPresent(1)).isEqualTo(1);
    region.onEveryPrimary("ACL", "DELUSER", "reader");

    Receipt receipt = region.publisher.invalidateTags(tag).join();
    instance.await(receipt, PATIENCE);
    long seq = region.head().seq();
    applied(
        region.publisher.invalidateTags(keys(30_000).stream().map(n -> "filler" + n).toList()),
        instance);
    await()
        .until(
            () -> new RedisLogReader(region.link(), region.logKeys()).frames(0, seq, 1).isEmpty());
    region.onEveryPrimary("ACL", "SETUSER", "reader", "on", ">secret", "~*", "&*", "+@all");

    cutOff.await(receipt, PATIENCE);
    assertThat(itsCache.get(1, database.loader(tag))).isEqualTo(2);
  }

  @Test
  void eventLargerThanAFrameIsAppliedWhole() {
    List<String> tags = new ArrayList<>(keys(5000).stream().map(number -> "x" + number).toList());
    tags.add(tag);
    applied(region.publisher.invalidateTags(tags), instance);

    assertThat(cache.getIfPresent(2)).isEqualTo(1);
    assertNothingStale();
  }

  @Test
  void evictedIndexLeavesNothingStale() {
    region.onEveryPrimary("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    own(() -> region.onEveryPrimary("FLUSHALL"));
    own(() -> region.onEveryPrimary("CONFIG", "SET", "maxmemory-policy", "noeviction"));
    // Redis chooses its victims at random; this is the choice that matters.
    byte[] index = region.bucketOf(name, 1).index(TargetId.of(new Target.Tag(tag)));
    assertThat(Replies.await(region.link().commands().del(index))).isEqualTo(1);
    applied(region.publisher.invalidateTags(tag), instance);
    region.awaitPurge();

    assertThat(region.holds(name, 1)).isTrue();
    assertThat(cache(instance(region)).getIfPresent(1)).isNull();
    assertThat(cache(instance(region)).getIfPresent(2)).isEqualTo(1);
  }

  @Test
  void moreWholeCachesThanTheHeadRecordsVoidEverything() throws Exception {
    Invalidation.Builder event = Invalidation.builder().cache(name);
    keys(6000).forEach(number -> event.cache("other" + number));
    applied(region.publisher.publish(event.build()), instance);

    assertNothingStale();
    await().until(() -> region.invalidatorLog().contains("more than 4,096 whole caches"));
  }

  private void assertNothingStale() {
    assertThat(cache.get(1, database.loader(tag))).isEqualTo(2);
    assertThat(cache(instance(region)).get(1, database.loader(tag))).isEqualTo(2);
  }

  private boolean someoneListens() {
    return region.redis.primaries().stream()
        .anyMatch(node -> node.call("PUBSUB", "CHANNELS").contains("frames"));
  }

  private String topic() {
    return "tidemark." + region.namespace;
  }

  private String json() {
    return "{\"tags\":[\"" + tag + "\"]}";
  }
}
