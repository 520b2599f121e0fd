package io.tidemark.publisher;

import static io.tidemark.publisher.Outcomes.failureOf;
import static io.tidemark.publisher.Outcomes.resultOf;
import static org.apache.kafka.common.acl.AclOperation.ALL;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.acl.AclPermissionType.ALLOW;
import static org.apache.kafka.common.acl.AclPermissionType.DENY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.event.EventCodec;
import io.tidemark.publisher.Faults.FailsTheReader;
import io.tidemark.publisher.Faults.FirstAnswerIsFatal;
import io.tidemark.publisher.Faults.FirstIsBroken;
import io.tidemark.publisher.Faults.SecondAnswerIsFatal;
import io.tidemark.stack.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublisherIT {
  private static KafkaBroker broker;
  private static Topics topics;

  private final Namespace namespace = new Namespace(UUID.randomUUID().toString());

  @BeforeAll
  static void startBroker(@TempDir Path dir) {
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    broker =
        KafkaBroker.start(
            dir,
            Map.of(
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users",
                "User:ANONYMOUS",
                "allow.everyone.if.no.acl.found",
                "true"),
            Map.of("writer", "right"));
    topics = new Topics(broker);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @AfterEach
  void closingEndedEveryThread() {
    Outcomes.assertNoThreadIsLeft();
  }

  @Test
  void eachKindOfTargetReachesTheTopic() {
    createTopic();
    try (var publisher = builder().build()) {
      resultOf(publisher.invalidateTags("a", "😀"));
      resultOf(publisher.invalidateKey("products", 42L));
      resultOf(publisher.invalidateKey("days", LocalDate.of(2024, 2, 29), LocalDate::toString));
      resultOf(publisher.invalidateCache("rankings"));
    }

    assertThat(topics.read(namespace, 4))
        .map(record -> EventCodec.decode(record.value()).targets())
        .containsExactly(
            List.of(new Target.Tag("a"), new Target.Tag("😀")),
            List.of(new Target.Key("products", "42")),
            List.of(new Target.Key("days", "2024-02-29")),
            List.of(new Target.Cache("rankings")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"CreateTime", "LogAppendTime"})
  void closingDeliversEveryEventOnceWithTheReceiptThatAConsumerWorksOut(String timestamps) {
    topics.create(namespace, 3, Map.of("message.timestamp.type", timestamps));
    List<CompletableFuture<Receipt>> futures;
    try (var publisher = builder().build()) {
      futures =
          IntStream.range(0, 2_000)
              .parallel()
              .mapToObj(i -> publisher.invalidateTags("t"))
              .toList();
    }

    assertThat(futures).allMatch(CompletableFuture::isDone);
    assertThat(topics.receipts(namespace, 2_000))
        .containsExactlyInAnyOrderElementsOf(futures.stream().map(Outcomes::resultOf).toList());
  }

  @Test
  void theLargestEventFitsKafkasDefaults() {
    createTopic();
    Invalidation.Builder largest = Invalidation.builder().reason("\1".repeat(4096));
    IntStream.range(0, 50_000)
        .forEach(i -> largest.tags(String.valueOf(10_000_000_000_000_000L + i)));
    try (var publisher = builder().source("\1".repeat(256)).build()) {
      resultOf(publisher.publish(largest.id("\1".repeat(256)).build()));
    }

    byte[] value = topics.read(namespace, 1).get(0).value();
    assertThat(value.length).isGreaterThan(1_027_000);
    assertThat(EventCodec.decode(value).targets()).hasSize(50_000);
  }

  @Test
  void anEventTooLargeForTheTopicIsSplitAndItsReceiptCoversEveryPart() {
    topics.create(namespace, 3, Map.of("max.message.bytes", "2000"));
    List<String> tags = IntStream.range(0, 2_000).mapToObj(i -> "tag:" + i).toList();
    try (var publisher = builder().build()) {
      Receipt receipt = resultOf(publisher.invalidateTags(tags));

      var parts = topics.awaitTags(namespace, tags);
      assertThat(parts)
          .allMatch(part -> part.partition() == receipt.partition())
          .allMatch(part -> part.offset() <= receipt.offset());
      assertThat(topics.receipts(namespace, parts.size())).doesNotContain(receipt);
      assertThat(publisher.problem()).isEmpty();
    }
  }

  @Test
  void aBurstOfSmallEventsFitsASmallTopicAndAKeyThatCannotFitWidens() {
    topics.create(namespace, 1, Map.of("max.message.bytes", "2000"));
    try (var publisher = builder().build()) {
      resultOf(publisher.invalidateKey("products", "x".repeat(3_000)));
      IntStream.range(0, 1_000)
          .mapToObj(i -> publisher.invalidateTags("tag:" + i))
          .toList()
          .forEach(Outcomes::resultOf);
    }

    assertThat(EventCodec.decode(topics.read(namespace, 1_001).get(0).value()).targets())
        .containsExactly(new Target.Cache("products"));
  }

  @Test
  void withoutTheRightToWriteEventsAreKeptUntilItIsGranted() throws Exception {
    createTopic();
    var topic = new ResourcePattern(ResourceType.TOPIC, namespace.topic(), PatternType.LITERAL);
    var ban = new AclBinding(topic, new AccessControlEntry("User:writer", "*", WRITE, DENY));
    var rest = new AclBinding(topic, new AccessControlEntry("User:*", "*", ALL, ALLOW));
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()))) {
      admin.createAcls(List.of(ban, rest)).all().get();
      await().until(() -> admin.describeAcls(ban.toFilter()).values().get().size() == 1);
      try (var publisher = sasl("right").build()) {
        for (var future : List.of(publisher.invalidateTags("a"), publisher.invalidateTags("b"))) {
          failureOf(future).hasMessageContainingAll("may not write", "stays queued");
        }
        assertThat(publisher.problem().orElseThrow()).contains("may not write");

        admin.deleteAcls(List.of(ban.toFilter())).all().get();
        topics.awaitTags(namespace, List.of("a", "b"));
        await().until(() -> publisher.problem().isEmpty());
      }
    }
  }

  @Test
  void anErrorThatEndsKafkasOwnThreadLosesNoEvent() {
    createTopic();
    var dying = builder().property("interceptor.classes", FirstAnswerIsFatal.class.getName());
    try (var publisher = dying.maxSilence(Duration.ofSeconds(1)).build()) {
      resultOf(publisher.invalidateTags("a"));
      resultOf(publisher.invalidateTags("b"));
    }

    assertThat(FirstAnswerIsFatal.thrown).isTrue();
  }

  @Test
  void aProducerWhoseThreadHasDiedIsReplacedAtOnceOrReportedIfItIsTheUsers() {
    createTopic();
    String fatal = SecondAnswerIsFatal.class.getName();
    var producer = producer("interceptor.classes", fatal);
    try (var own =
        builder().property("interceptor.classes", fatal).maxSilence(Duration.ofDays(1)).build()) {
      var borrowing = through(producer);
      resultOf(borrowing.invalidateTags("a"));
      var unused = borrowing.invalidateTags("b");
      await().until(() -> borrowing.problem().orElse("").contains("its thread has died"));
      borrowing.close(Duration.ZERO);

      resultOf(own.invalidateTags("a"));
      resultOf(own.invalidateTags("b"));
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  @Test
  void reportsAreReadAgainAfterAnError() throws Exception {
    createTopic();
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()))) {
      admin
          .createTopics(List.of(new NewTopic(namespace.progressTopic(), 1, (short) 1)))
          .all()
          .get();
    }
    var failing = builder().property("metric.reporters", FailsTheReader.class.getName());
    try (var publisher = failing.build()) {
      Invalidation event = Invalidation.builder().tags("a").build();
      Until brief = Until.applied(Duration.ofMillis(300)).in("eu");
      var unused = publisher.deliver(event, brief);
      await().until(() -> publisher.problem().orElse("").contains("-progress is failing"));

      FailsTheReader.failing.set(false);
      await().until(() -> publisher.problem().isEmpty());
      // Only a reader that has caught up can say that a region is late.
      await()
          .ignoreExceptions()
          .until(() -> publisher.deliver(event, brief).join().late().contains("eu"));
    }
  }

  @Test
  void aCallbackMayPublishAndWait() {
    createTopic();
    try (var publisher = builder().build()) {
      var inner =
          publisher.invalidateTags("a").thenApply(r -> publisher.invalidateTags("b").join());

      assertThat(resultOf(inner).offset()).isEqualTo(1);
    }
  }

  @Test
  void aMissingTopicIsNamedForEveryWaitingEvent() {
    try (var publisher = builder().timeout(Duration.ofSeconds(4)).build()) {
      for (var future : List.of(publisher.invalidateTags("a"), publisher.invalidateTags("b"))) {
        failureOf(future).hasMessageContainingAll(namespace.topic(), "does not exist yet");
      }
      assertThat(publisher.problem()).isEmpty();

      createTopic();
      topics.awaitTags(namespace, List.of("a", "b"));
    }
  }

  @Test
  void anEventWaitsForItsTopicAcrossManyRefusals() {
    try (var publisher = builder().property("max.block.ms", 1).build()) {
      var future = publisher.invalidateTags("early");
      createTopic();

      assertThat(topics.receipts(namespace, 1)).containsExactly(resultOf(future));
    }
  }

  @Test
  void aNameThatDoesNotResolveAtStartIsAnOutage() throws IOException {
    createTopic();
    Path hosts = Files.writeString(Path.of(System.getProperty("jdk.net.hosts.file")), "");
    String host = namespace + ".test"; // New, so that the JVM has no address cached for it.
    var named = builder().kafka(broker.bootstrap().replace("127.0.0.1", host));
    try (var patient = named.build()) {
      var waiting = patient.invalidateTags("a");
      // Closed before the name resolves, which is the end of its event.
      try (var impatient = named.timeout(Duration.ofMillis(300)).build()) {
        failureOf(impatient.invalidateTags("b")).hasMessageContaining("No resolvable bootstrap");
      }

      Files.writeString(hosts, "127.0.0.1 " + host + "\n");
      assertThat(resultOf(waiting).offset()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "retries, 0, retries",
    "max.in.flight.requests.per.connection, 6, max.in.flight",
    "linger.ms, soon, linger.ms",
    "bootstrap.servers, 127.0.0.1, bootstrap.servers",
    "security.protocol, SASL_PLAINTEXT, JAAS"
  })
  void kafkasObjectionToAPropertyFailsTheBuild(String name, String value, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(builder().property(name, value)::build)
        .withMessageContaining(cause);
  }

  @Test
  void saslAdmitsTheRightPasswordAndNamesAWrongOne() {
    createTopic();
    try (var right = sasl("right").build();
        var wrong = sasl("wrong").build()) {
      failureOf(wrong.invalidateTags("a"))
          .hasMessageContaining("Authentication failed")
          .hasCauseInstanceOf(SaslAuthenticationException.class);
      assertThat(wrong.problem().orElseThrow()).contains("Authentication failed");
      assertThat(resultOf(right.invalidateTags("b")).offset()).isZero();
    }
  }

  @Test
  void aProducerWithoutAcknowledgementsGetsNoReceipt() {
    createTopic();
    try (var producer = producer("acks", "0");
        var publisher = through(producer)) {
      failureOf(publisher.invalidateTags("a")).hasMessageContaining("acks=all");
    }
  }

  @Test
  void aReceiptFromATransactionHoldsOnceThatCommits() {
    createTopic();
    try (var producer = producer("transactional.id", namespace.name());
        var publisher = through(producer)) {
      producer.initTransactions();
      producer.beginTransaction();
      resultOf(publisher.invalidateTags("aborted"));
      producer.abortTransaction();
      producer.beginTransaction();
      Receipt committed = resultOf(publisher.invalidateTags("committed"));
      producer.commitTransaction();

      assertThat(topics.receipts(namespace, 1)).containsExactly(committed);
      failureOf(publisher.invalidateTags("outside")).hasMessageContaining("transaction");
      // Kafka keeps that record in its buffer, and a plain close would wait two minutes for it.
      producer.close(Duration.ZERO);
    }
  }

  @Test
  void aProducerThatIsBrokenForGoodIsReplaced() {
    createTopic();
    try (var publisher = builder().property("partitioner.class", FirstIsBroken.class).build()) {
      failureOf(publisher.invalidateTags("a")).hasMessageContaining("fatal state");
      resultOf(publisher.invalidateTags("b"));
      topics.awaitTags(namespace, List.of("a", "b"));
    }
  }

  private void createTopic() {
    topics.create(namespace, 1, Map.of());
  }

  private InvalidationPublisher.Builder builder() {
    return InvalidationPublisher.builder().kafka(broker.bootstrap()).namespace(namespace.name());
  }

  private InvalidationPublisher.Builder sasl(String password) {
    return builder()
        .kafka(broker.saslBootstrap())
        .property("security.protocol", "SASL_PLAINTEXT")
        .property("sasl.mechanism", "PLAIN")
        .property(
            "sasl.jaas.config",
            "org.apache.kafka.common.security.plain.PlainLoginModule required"
                + " username=\"writer\" password=\"%s\";".formatted(password));
  }

  private InvalidationPublisher through(Producer<byte[], byte[]> producer) {
    return InvalidationPublisher.builder().namespace(namespace.name()).producer(producer).build();
  }

  private static Producer<byte[], byte[]> producer(String property, String value) {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", broker.bootstrap(), property, value),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }
}
