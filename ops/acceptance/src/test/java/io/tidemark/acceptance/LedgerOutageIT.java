package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.Receipt;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Hold;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Sql;
import io.tidemark.stack.TcpProxy;
import io.tidemark.stack.Topology;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The ledger holds nothing up, and ends with every record exactly once. */
class LedgerOutageIT extends Fixture {
  private static Sql ledger;
  private static TcpProxy proxy;
  private static Region region;
  private static Search search;

  @BeforeAll
  static void start() {
    ledger = Region.postgres().createDatabase("ledger_outage");
    proxy = TcpProxy.start(Region.postgres().port());
    region = new Region("ledger-outage", Topology.STANDALONE, RedisOptions.defaults(), section());
    search = new Search(region.invalidator, region.namespace);
  }

  @AfterAll
  static void stop() {
    region.close();
    proxy.close();
  }

  @Test
  void invalidationStartsAndGoesOnWhileTheDatabaseHangs() {
    Tidemark instance = instance(region);
    try (var unused = proxy.faults().partition()) {
      region.invalidator.restartWithoutWaiting();
      keys(200).forEach(number -> applied(region.publisher.invalidateTags(tag), instance));
    }
    assertExactlyOnce(200);
  }

  @Test
  void commitWhoseRequestOrReplyIsLostLeavesNoGapAndNoDuplicate() {
    for (boolean replyLost : List.of(false, true)) {
      // The driver sends a statement's text only until it has prepared it.
      Hold insert = own(proxy.faults().holdRequest("INSERT INTO tidemark_ledger.target"));
      proxy.faults().dropConnections();
      publish(1);
      insert.awaitHeld();
      Hold commit =
          own(
              replyLost
                  ? proxy.faults().holdReplyTo("COMMIT")
                  : proxy.faults().holdRequest("COMMIT"));
      insert.release();
      commit.drop();
    }
    publish(1);
    assertExactlyOnce(3);
  }

  @Test
  void replicasShareOneLedgerAndFollowNewPartitions() throws Exception {
    own(region.startInvalidator(section()));
    own(Kafka.admin()).createPartitions(Map.of(topic(), NewPartitions.increaseTo(2))).all().get();
    var producer = own(Kafka.producer(Map.of()));

    keys(3000)
        .forEach(
            number ->
                Kafka.send(producer, region, number % 2, "{'tags': '%s'}".formatted(tag)).join());

    assertExactlyOnce(3000);
  }

  @Test
  void recordsThatKafkaDeletedFirstAreRecordedAsMissing() throws Exception {
    try (var unused = proxy.faults().partition()) {
      region.invalidator.kill();
      Receipt lost = region.publisher.invalidateTags(tag + "lost").join();
      own(Kafka.admin())
          .deleteRecords(
              Map.of(
                  new TopicPartition(topic(), lost.partition()),
                  RecordsToDelete.beforeOffset(lost.offset() + 1)))
          .all()
          .get();
      publish(1);
    }
    region.invalidator.restart();

    assertExactlyOnce(1);
    assertThat(search.atLeast(1, "malformed").get(0).get("problem").asText())
        .startsWith("records are missing here");
  }

  private void publish(int count) {
    keys(count).forEach(number -> region.publisher.invalidateTags(tag).join());
  }

  private void assertExactlyOnce(int count) {
    await()
        .until(
            () ->
                ledger.count("tidemark_ledger.event WHERE targets LIKE '%" + tag + "\"%'")
                    >= count);
    assertThat(search.all("limit=500&tag=" + tag))
        .hasSize(count)
        .map(event -> event.get("kafka"))
        .doesNotHaveDuplicates();
  }

  private static String section() {
    return "ledger: {url: '%s'}".formatted(ledger.through(proxy));
  }

  private static String topic() {
    return "tidemark." + region.namespace;
  }
}
