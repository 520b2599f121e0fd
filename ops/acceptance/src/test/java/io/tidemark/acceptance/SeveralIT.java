package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.publisher.Delivery;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.publisher.Until;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.Ports;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.RedisNode;
import io.tidemark.stack.TcpProxy;
import io.tidemark.stack.Topology;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One invalidator with two namespaces, two Redis deployments and two Kafka clusters. */
class SeveralIT extends Fixture {
  private static KafkaBroker far;
  private static RedisDeployment small;
  private static RedisDeployment large;
  private static InvalidatorProcess invalidator;

  @BeforeAll
  static void start() {
    far = KafkaBroker.start(Region.newFolder());
    small = RedisDeployment.start(Region.newFolder(), Topology.STANDALONE);
    large = RedisDeployment.start(Region.newFolder(), Topology.CLUSTER);
    invalidator = invalidator("[{name: near, bootstrap: '%s'}, {name: far, bootstrap: '%s'}]");
  }

  @AfterAll
  static void stop() {
    invalidator.close();
    large.close();
    small.close();
    far.close();
  }

  @BeforeEach
  void awaitHealth() {
    invalidator.awaitReady();
  }

  @Test
  void eventFromEitherClusterReachesEveryRedisOfItsNamespaceAndNoOther() {
    Tidemark other = instance(large, "second", PATIENCE);
    TaggedCache<Integer, Integer> bystander = cache(other);
    bystander.get(1, database.loader(tag));

    for (KafkaBroker kafka : List.of(Region.kafka(), far)) {
      List<Tidemark> instances =
          List.of(instance(small, "first", PATIENCE), instance(large, "first", PATIENCE));
      instances.forEach(instance -> cache(instance).get(1, database.loader(tag)));
      int version = database.write(1);

      Delivery delivery = publisher(kafka, "first").deliver(event(), Until.purged(PATIENCE)).join();

      assertThat(delivery.reached()).containsExactly("eu");
      for (Tidemark instance : instances) {
        instance.await(delivery.receipt(), PATIENCE);
        assertThat(cache(instance).get(1, database.loader(tag))).isEqualTo(version);
      }
    }
    assertThat(bystander.getIfPresent(1)).isEqualTo(1);
    assertThat(small.nodes().get(0).call("KEYS", "*second*")).isEmpty();
  }

  @Test
  void frozenRedisHoldsUpNoOtherAndMakesItsRegionLate() {
    Tidemark healthy = instance(large, "first", PATIENCE);
    InvalidationPublisher publisher = publisher(far, "first");
    assertThat(publisher.deliver(event(), Until.applied(PATIENCE)).join().isComplete()).isTrue();
    RedisNode frozen = small.nodes().get(0);
    frozen.freeze();
    try {
      // Were each held up for one command timeout, these would outlast the test.
      keys(100).forEach(number -> applied(publisher.invalidateTags(tag + number), healthy));
      assertThat(publisher.deliver(event(), Until.applied(Duration.ofMillis(500))).join().late())
          .containsExactly("eu");
      assertThat(
              publisher(far, "second").deliver(event(), Until.purged(PATIENCE)).join().isComplete())
          .isTrue();
    } finally {
      frozen.thaw();
    }
    assertThat(publisher.deliver(event(), Until.applied(PATIENCE)).join().isComplete()).isTrue();
  }

  @Test
  void silentClusterIsNotVouchedForWhileTheOthersEventsGoOn() {
    Tidemark instance = instance(small, "first", Duration.ofSeconds(1));
    far.freeze();
    try {
      await().until(() -> instance.health().blind());
      applied(publisher(Region.kafka(), "first").invalidateTags(tag), instance);
      assertThat(instance.health().blind()).isTrue();
    } finally {
      far.thaw();
    }
    await().until(() -> !instance.health().blind());
  }

  @Test
  void clusterCountsWhileAnyReplicaReadsItAndVoidsEverythingWhenItJoins() {
    Tidemark instance = instance(small, "first", Duration.ofSeconds(1));
    TaggedCache<Integer, Integer> cache = cache(instance(small, "first", Duration.ofHours(1)));
    cache.get(1, database.loader(tag));
    own(invalidator("{name: near, bootstrap: '%s'}"));
    far.freeze();
    try {
      await().until(() -> instance.health().blind());
      invalidator.stop();
      await().until(() -> !instance.health().blind());
    } finally {
      far.thaw();
    }
    assertThat(cache.getIfPresent(1)).as("leaving costs nothing").isEqualTo(1);

    database.write(1);
    publisher(far, "first").invalidateTags(tag).join();
    invalidator.restart();

    await().until(() -> cache.get(1, database.loader(tag)) == 2);
  }

  @Test
  void manyNamespacesAreVouchedForThroughADistantCluster() {
    TcpProxy ocean = own(TcpProxy.start(Ports.free()));
    own(KafkaBroker.startBehind(Region.newFolder(), ocean));
    String namespaces = String.join(",", keys(24).stream().map(number -> marker + number).toList());
    own(
        InvalidatorProcess.start(
            Region.newFolder(),
            "eu",
            namespaces,
            ocean.address(),
            small.uri(),
            "-XX:TieredStopAtLevel=1"));
    Tidemark instance = instance(small, marker + 23, Duration.ofSeconds(4));

    own(ocean.faults().delay(Duration.ofMillis(150)));

    await()
        .atMost(Duration.ofSeconds(7))
        .during(Duration.ofSeconds(6))
        .until(() -> !instance.health().blind());
  }

  private static InvalidatorProcess invalidator(String kafka) {
    return InvalidatorProcess.start(
        Region.newFolder(),
        "eu",
        "first, second",
        "replaced",
        "replaced",
        "-XX:TieredStopAtLevel=1",
        "kafka: " + kafka.formatted(Region.kafka().bootstrap(), far.bootstrap()),
        "redis: [{name: small, uri: '%s', namespaces: first}, {name: large, uri: '%s'}]"
            .formatted(small.uri(), large.uri()));
  }

  private Tidemark instance(RedisDeployment redis, String namespace, Duration maxStaleness) {
    return own(
        Tidemark.builder()
            .redis(redis.uri())
            .namespace(namespace)
            .redisTimeout(PATIENCE)
            .maxStaleness(maxStaleness)
            .build());
  }

  private InvalidationPublisher publisher(KafkaBroker kafka, String namespace) {
    return own(
        InvalidationPublisher.builder().kafka(kafka.bootstrap()).namespace(namespace).build());
  }
}
