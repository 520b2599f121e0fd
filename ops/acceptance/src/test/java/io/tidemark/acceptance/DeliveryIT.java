package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidemark.Invalidation;
import io.tidemark.protocol.Head;
import io.tidemark.publisher.Delivery;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.publisher.PublishException;
import io.tidemark.publisher.Until;
import io.tidemark.stack.Hold;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A publisher waits for regions, which report through Kafka. */
class DeliveryIT extends Fixture {
  private static final Duration MOMENT = Duration.ofMillis(700);
  private static Region eu;
  private static Region us;

  @BeforeAll
  static void start() {
    eu =
        new Region(
            "delivery", Topology.STANDALONE, RedisOptions.defaults().proxied(), "region: eu");
    us = new Region("delivery", Topology.STANDALONE, RedisOptions.defaults(), "region: us");
  }

  @AfterAll
  static void stop() {
    eu.close();
    us.close();
  }

  @BeforeEach
  void awaitBoth() {
    assertThat(deliver(Until.applied(PATIENCE).in("eu", "us")).isComplete()).isTrue();
  }

  @Test
  void lateRegionIsNamedEvenToAPublisherThatStartsWhileItIsSilent() {
    us.invalidator.freeze();
    own(us.invalidator::thaw);
    InvalidationPublisher fresh = publisher("delivery");

    assertThat(fresh.deliver(event(), Until.applied(PATIENCE).in("eu")).join().isComplete())
        .isTrue();
    Delivery everywhere = fresh.deliver(event(), Until.applied(MOMENT)).join();

    assertThat(everywhere.reached()).containsExactly("eu");
    assertThat(everywhere.late()).containsExactly("us");
    assertThat(everywhere.isComplete()).isFalse();
  }

  @Test
  void regionThatHasNeverReportedIsLate() {
    assertThat(deliver(Until.applied(MOMENT).in("eu", "mars")).late()).containsExactly("mars");
  }

  @Test
  void purgeIsReportedOnlyWhenTheTagsLastKeyIsGone() {
    cache(instance(eu)).getAll(keys(2000), database.bulkLoader(tag));
    Hold purge = own(eu.redis.faults().holdRequest("d:t:" + tag));

    CompletableFuture<Delivery> delivery = eu.publisher.deliver(event(), Until.purged(PATIENCE));
    purge.awaitHeld();
    assertThat(deliver(Until.applied(PATIENCE)).isComplete()).isTrue();
    assertThat(delivery).isNotDone();
    purge.release();

    assertThat(delivery.join().reached()).containsExactly("eu", "us");
    assertThat(eu.entriesOf(name)).isEmpty();
  }

  @Test
  void wholeCacheIsReportedPurgedOnlyAfterTheSweep() {
    cache(instance(eu)).getAll(keys(100), database.bulkLoader());
    eu.awaitHead(head -> head.swept() >= head.voided());
    Hold sweep = own(eu.redis.faults().holdRequest("MATCH"));

    CompletableFuture<Delivery> delivery =
        eu.publisher.deliver(Invalidation.builder().cache(name).build(), Until.purged(PATIENCE));
    sweep.awaitHeld();
    eu.awaitPurge();
    Head head = eu.head();
    assertThat(head.cleared()).isLessThan(head.voided());
    await().during(Duration.ofSeconds(1)).until(() -> !delivery.isDone());
    sweep.release();

    assertThat(delivery.join().isComplete()).isTrue();
    assertThat(eu.entriesOf(name)).isEmpty();
  }

  @Test
  void offsetsOfADeletedTopicProveNothing() throws Exception {
    Admin admin = own(Kafka.admin());
    us.invalidator.freeze();
    eu.invalidator.freeze();
    try {
      admin.deleteTopics(List.of("tidemark.delivery")).all().get();
      await()
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  admin
                      .createTopics(List.of(new NewTopic("tidemark.delivery", 1, (short) 1)))
                      .all()
                      .get());
      Delivery delivery =
          publisher("delivery").deliver(event(), Until.applied(Duration.ofSeconds(2))).join();

      assertThat(delivery.receipt().offset()).isZero();
      assertThat(delivery.late()).containsExactly("eu", "us");
    } finally {
      eu.invalidator.thaw();
      us.invalidator.thaw();
    }
  }

  @Test
  void tombstoneRetiresARegion() throws Exception {
    var producer = own(Kafka.producer(Map.of()));
    String topic = "tidemark-progress.delivery";
    producer
        .send(new ProducerRecord<>(topic, "junk".getBytes(UTF_8), "not a report".getBytes(UTF_8)))
        .get();
    producer
        .send(
            new ProducerRecord<>(
                topic, "asia".getBytes(UTF_8), "{\"region\":\"asia\"}".getBytes(UTF_8)))
        .get();
    assertThat(deliver(Until.applied(MOMENT)).late()).contains("asia");

    producer.send(new ProducerRecord<>(topic, "asia".getBytes(UTF_8), null)).get();

    assertThat(deliver(Until.applied(PATIENCE)).isComplete()).isTrue();
  }

  @Test
  void missingReportsAreAnErrorAndNotSuccess() throws Exception {
    own(Kafka.admin())
        .createTopics(List.of(new NewTopic("tidemark." + marker, 1, (short) 1)))
        .all()
        .get();
    InvalidationPublisher publisher = publisher(marker);

    await()
        .untilAsserted(
            () ->
                assertThatThrownBy(publisher.deliver(event(), Until.applied(MOMENT))::join)
                    .hasCauseInstanceOf(PublishException.class)
                    .hasMessageContainingAll("is published", "no invalidator has created it"));
  }

  @Test
  void timeRunsOutEvenWhileKafkaHoldsTheEvent() {
    Region.kafka().freeze();
    own(Region.kafka()::thaw);

    assertThatThrownBy(eu.publisher.deliver(event(), Until.applied(MOMENT))::join)
        .hasMessageContaining("has not acknowledged the event in time");
  }

  @Test
  void closingEndsEveryWaitAndThread() {
    InvalidationPublisher publisher = publisher("delivery");
    long before = progressThreads();
    CompletableFuture<Delivery> endless =
        publisher.deliver(event(), Until.applied(Duration.ofHours(1)).in("mars"));
    publisher.deliver(event(), Until.applied(PATIENCE)).join();

    publisher.close();

    assertThat(endless.join().late()).containsExactly("mars");
    assertThat(progressThreads()).isEqualTo(before);
  }

  private static long progressThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().endsWith("delivery-progress"))
        .count();
  }

  private Delivery deliver(Until until) {
    return eu.publisher.deliver(Invalidation.builder().tags(tag + "other").build(), until).join();
  }

  private InvalidationPublisher publisher(String namespace) {
    return own(
        InvalidationPublisher.builder()
            .kafka(Region.kafka().bootstrap())
            .namespace(namespace)
            .build());
  }
}
