package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.Receipt;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

/** The invalidator as an operator meets it. */
class ServiceIT extends Fixture {

  @Test
  void checkAcceptsTheShippedFileOnceItsVariablesAreSet() throws Exception {
    assertThat(
            check(
                Map.of(
                    "TIDEMARK_REGION",
                    "eu",
                    "TIDEMARK_NAMESPACES",
                    "shop",
                    "TIDEMARK_SOURCE_LAG",
                    "0s")))
        .endsWith("exit 0");
    assertThat(check(Map.of("TIDEMARK_REGION", "eu")))
        .contains("TIDEMARK_NAMESPACE")
        .endsWith("exit 1");
  }

  @Test
  void onlyProbesNeedNoToken() throws Exception {
    InvalidatorProcess invalidator = Region.shared(Topology.STANDALONE).invalidator;

    assertThat(get(invalidator, "/ping", "").statusCode()).isEqualTo(200);
    assertThat(get(invalidator, "/threads", "wrong").statusCode()).isEqualTo(401);
    assertThat(get(invalidator, "/threads", invalidator.token()).body())
        .contains("tidemark-append");
  }

  @Test
  void secondReplicaCarriesOnWhenTheFirstStopsGracefully() throws Exception {
    Region region = own(new Region(marker, Topology.STANDALONE, RedisOptions.defaults()));
    own(region.startInvalidator());
    Tidemark instance = instance(region);
    cache(instance)
        .getAll(
            keys(200),
            (keys, load) -> {
              keys.forEach(key -> load.of(key).tag(tag + key));
              return database.<Integer>bulkLoader().load(keys, load);
            });
    keys(100).forEach(key -> applied(region.publisher.invalidateTags(tag + key), instance));

    region.invalidator.stop();
    keys(100).forEach(key -> applied(region.publisher.invalidateTags(tag + (100 + key)), instance));
    region.awaitPurge();

    assertThat(region.entriesOf(name)).isEmpty();
    assertThat(region.invalidatorLog()).contains("Stopped").doesNotContain("ERROR");
  }

  @Test
  void saysWhatToCreateWhenItMayNotAndGoesOnOnceThatExists() throws Exception {
    KafkaBroker kafka =
        own(
            KafkaBroker.start(
                Region.newFolder(),
                Map.of(
                    "authorizer.class.name",
                        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                    "super.users", "User:ANONYMOUS"),
                Map.of("invalidator", "secret")));
    Admin admin = own(Admin.create(Map.of("bootstrap.servers", kafka.bootstrap())));
    admin
        .createAcls(
            List.of(
                new AclBinding(
                    new ResourcePattern(ResourceType.TOPIC, "tidemark.shop", PatternType.LITERAL),
                    new AccessControlEntry(
                        "User:invalidator", "*", AclOperation.READ, AclPermissionType.ALLOW))))
        .all()
        .get();
    RedisDeployment redis = own(RedisDeployment.start(Region.newFolder(), Topology.STANDALONE));
    InvalidatorProcess invalidator =
        own(
            InvalidatorProcess.startWithoutWaiting(
                Region.newFolder(),
                "test",
                "shop",
                kafka.saslBootstrap(),
                redis.uri(),
                "-Ddw.kafka.properties.security\\.protocol=SASL_PLAINTEXT",
                "-Ddw.kafka.properties.sasl\\.mechanism=PLAIN",
                "-Ddw.kafka.properties.sasl\\.jaas\\.config=org.apache.kafka.common.security.plain"
                    + ".PlainLoginModule required username=\"invalidator\" password=\"secret\";"));

    await()
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(get(invalidator, "/healthcheck", "").body())
                    .contains("kafka-topics.sh --create --topic tidemark.shop"));
    assertThat(get(invalidator, "/ready", "").statusCode()).isEqualTo(503);
    admin.createTopics(List.of(new NewTopic("tidemark.shop", 1, (short) 1))).all().get();
    invalidator.awaitReady();
  }

  /** 300 MB of events, for a heap of 256 MB, that take a megabyte or two in Kafka. */
  @Test
  void compressedBacklogFitsTheHeap() {
    Region region = own(new Region(marker, Topology.STANDALONE, RedisOptions.defaults()));
    Tidemark instance = instance(region);
    cache(instance).get(1, database.loader(tag));
    var producer = own(Kafka.producer(Map.of("compression.type", "zstd")));
    String event = "{\"tags\":\"other\",\"padding\":\"" + "x".repeat(1_000_000) + "\"}";
    region.invalidator.freeze();
    keys(300).forEach(number -> Kafka.send(producer, region, 0, event).join());
    var last = region.publisher.invalidateTags(tag);
    last.join();
    region.invalidator.thaw();

    applied(last, instance);
    assertThat(cache(instance).getIfPresent(1)).isNull();
  }

  @Test
  void replicaOnAnotherKafkaClusterLeavesTheLogAlone() {
    Region region = Region.shared(Topology.STANDALONE);
    long opened = region.head().opened();
    KafkaBroker other = own(KafkaBroker.start(Region.newFolder()));
    InvalidatorProcess stray =
        own(
            InvalidatorProcess.startWithoutWaiting(
                Region.newFolder(),
                "test",
                region.namespace,
                other.bootstrap(),
                region.redis.uri()));

    await()
        .ignoreExceptions()
        .during(Duration.ofSeconds(3))
        .until(() -> get(stray, "/healthcheck", "").body().contains("same Kafka cluster"));
    assertThat(region.head().opened()).isEqualTo(opened);
    stray.stop(); // It may hold the purge lease, which a kill would leave to expire.
  }

  @Test
  void kafkasLagToolsSeeHowFarTheRegionHasCome() {
    Receipt receipt = Region.shared(Topology.STANDALONE).publisher.invalidateTags(tag).join();
    TopicPartition partition = new TopicPartition("tidemark.shop", receipt.partition());
    Admin admin = own(Kafka.admin());

    await()
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              var offsets =
                  admin
                      .listConsumerGroupOffsets("tidemark.shop.test")
                      .partitionsToOffsetAndMetadata()
                      .get();
              assertThat(offsets.get(partition).offset()).isEqualTo(receipt.offset() + 1);
            });
  }

  @Test
  void compactedTopicIsRefused() throws Exception {
    NewTopic topic = new NewTopic("tidemark." + marker, 1, (short) 1);
    own(Kafka.admin())
        .createTopics(List.of(topic.configs(Map.of("cleanup.policy", "compact"))))
        .all()
        .get();
    InvalidatorProcess invalidator =
        own(
            InvalidatorProcess.startWithoutWaiting(
                Region.newFolder(),
                "test",
                marker,
                Region.kafka().bootstrap(),
                Region.shared(Topology.STANDALONE).redis.uri()));

    await()
        .ignoreExceptions()
        .untilAsserted(
            () -> assertThat(get(invalidator, "/healthcheck", "").body()).contains("is compacted"));
  }

  private static HttpResponse<String> get(InvalidatorProcess invalidator, String path, String token)
      throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(invalidator.adminUrl() + path))
            .header("Authorization", "Bearer " + token)
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }

  private static String check(Map<String, String> environment) throws Exception {
    return Command.run("check", Command.SERVICE.resolve("invalidator.yml"), environment);
  }
}
