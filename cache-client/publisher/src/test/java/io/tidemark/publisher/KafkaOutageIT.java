package io.tidemark.publisher;

import static io.tidemark.publisher.Outcomes.failureOf;
import static io.tidemark.publisher.Outcomes.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.stack.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test's own thread ends each outage, so a publish that held it would fail the test. */
class KafkaOutageIT {
  private static KafkaBroker broker;
  private static Topics topics;

  private final Namespace namespace = new Namespace(UUID.randomUUID().toString());

  @BeforeAll
  static void startBroker(@TempDir Path dir) {
    broker = KafkaBroker.start(dir);
    topics = new Topics(broker);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void createTopic() {
    topics.create(namespace, 1, Map.of());
  }

  @AfterEach
  void closingEndedEveryThread() {
    Outcomes.assertNoThreadIsLeft();
  }

  @Test
  void withKafkaDownFuturesFailAtTheirTimeoutAndEveryEventArrivesAfterTheRestart() {
    var expiring =
        builder()
            .timeout(Duration.ofSeconds(2))
            .property("request.timeout.ms", 500)
            .property("delivery.timeout.ms", 500);
    try (var connected = builder().build();
        var expired = expiring.build()) {
      resultOf(connected.invalidateTags("before"));
      var unused = expired.invalidateTags("warm");
      topics.awaitTags(namespace, List.of("warm"));
      broker.kill();
      try (var patient = builder().build();
          var impatient = builder().timeout(Duration.ofSeconds(2)).build()) {
        var waiting = List.of(connected.invalidateTags("a"), patient.invalidateTags("b"));
        var givenUpByKafka = expired.invalidateTags("expired");
        for (var future : publish(impatient, 1_000)) {
          failureOf(future).hasMessageContainingAll("within 2000 ms", "no broker answered");
        }
        assertThat(waiting).noneMatch(CompletableFuture::isDone);
        failureOf(givenUpByKafka).hasMessageContaining("within 2000 ms");
        assertThat(List.of(impatient, expired)).allMatch(one -> one.problem().isEmpty());

        broker.restart();
        List<Receipt> receipts = waiting.stream().map(Outcomes::resultOf).toList();
        topics.awaitTags(namespace, IntStream.range(0, 1_000).mapToObj(i -> "tag:" + i).toList());
        topics.awaitTags(namespace, List.of("expired"));
        assertThat(topics.receipts(namespace, 1_005)).containsAll(receipts);
      }
    }
  }

  @Test
  void eventsWaitBehindAFullBufferAndArriveOnceEachInOrder() {
    try (var publisher =
        builder().property("buffer.memory", 32_768).property("max.block.ms", 1).build()) {
      resultOf(publisher.invalidateTags("before"));
      broker.freeze();
      List<CompletableFuture<Receipt>> futures;
      try {
        futures = publish(publisher, 2_000);
        assertThat(futures).noneMatch(CompletableFuture::isDone);
      } finally {
        broker.thaw();
      }

      List<Receipt> receipts = futures.stream().map(Outcomes::resultOf).toList();
      assertThat(topics.receipts(namespace, 2_001).stream().skip(1)).isEqualTo(receipts);
    }
  }

  @Test
  void closingGivesUpOnAHungBroker() {
    var publisher = builder().build();
    resultOf(publisher.invalidateTags("before"));
    broker.freeze();
    try {
      var futures = publish(publisher, 100);
      publisher.close(Duration.ofMillis(200));

      assertThat(futures).allMatch(CompletableFuture::isCompletedExceptionally);
      Outcomes.assertNoThreadIsLeft();
    } finally {
      broker.thaw();
    }
  }

  private InvalidationPublisher.Builder builder() {
    return InvalidationPublisher.builder()
        .kafka(broker.bootstrap())
        .namespace(namespace.name())
        .timeout(Outcomes.PATIENCE);
  }

  private static List<CompletableFuture<Receipt>> publish(InvalidationPublisher to, int count) {
    return IntStream.range(0, count).mapToObj(i -> to.invalidateTags("tag:" + i)).toList();
  }
}
