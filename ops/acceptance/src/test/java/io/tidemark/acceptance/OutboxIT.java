package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.client.TaggedCache;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import io.tidemark.publisher.Outbox;
import io.tidemark.stack.Hold;
import io.tidemark.stack.Postgres;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Sql;
import io.tidemark.stack.TcpProxy;
import io.tidemark.stack.Topology;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An invalidation that is committed with its change is never lost, and no other is published. */
class OutboxIT extends Fixture {
  private static final Outbox OUTBOX = Outbox.forNamespace("outbox").withSource("writer");
  private static Sql app;
  private static TcpProxy proxy;
  private static Region region;

  private Published published;

  /** The poll is at its slowest, and Kafka's limit on a record is below ours. */
  @BeforeAll
  static void start() throws Exception {
    app = Region.postgres().createDatabase("outbox");
    proxy = TcpProxy.start(Region.postgres().port());
    try (Admin admin = Kafka.admin()) {
      admin
          .createTopics(
              List.of(
                  new NewTopic("tidemark.outbox", 1, (short) 1)
                      .configs(Map.of("max.message.bytes", "900000"))))
          .all()
          .get();
    }
    region =
        new Region(
            "outbox",
            Topology.STANDALONE,
            RedisOptions.defaults(),
            "outbox: {url: '%s', pollInterval: 5s, maxAge: 1s}".formatted(app.through(proxy)));
  }

  @AfterAll
  static void stop() {
    region.close();
    proxy.close();
  }

  @BeforeEach
  void listen() {
    published = own(new Published(region));
  }

  @Test
  void commitReachesTheReadersAndRollbackPublishesNothing() throws SQLException {
    TaggedCache<Integer, Integer> cache = cache(instance(region));
    cache.get(1, database.loader(tag));
    Connection transaction = own(app.begin());
    OUTBOX.invalidateCache(transaction, name);
    transaction.rollback();

    Invalidation event = OUTBOX.invalidateTags(transaction, tag, "é\0'\"");
    transaction.commit();

    assertThat(published.until(any -> true))
        .containsExactly(
            new DecodedEvent(event.targets(), event.id(), "writer", null, List.of(), null, false));
    await().until(() -> cache.getIfPresent(1) == null && app.count("tidemark.outbox") == 0);
  }

  @Test
  void transactionThatCommitsAfterALaterOneIsRelayedToo() throws SQLException {
    Connection first = own(app.begin());
    OUTBOX.invalidateTags(first, "first");
    commit("second");
    published.untilTag("second");

    first.commit();

    assertThat(published.untilTag("first")).hasSize(1);
  }

  /** Had each waited for a poll, these would outlast the test. */
  @Test
  void commitWakesTheRelay() throws SQLException {
    for (int i = 0; i < 40; i++) {
      commit(tag + i);
      published.untilTag(tag + i);
    }
  }

  @Test
  void pollFindsARowThatNobodyAnnounced() {
    app.run(
        "SET session_replication_role = replica; SELECT tidemark.invalidate_tags('outbox', 'quiet')");

    assertThat(published.untilTag("quiet")).hasSize(1);
  }

  @Test
  void rowStaysUntilKafkaHasItAndItsAgeIsReported() throws SQLException {
    Region.kafka().freeze();
    try {
      commit(tag);
      await().until(() -> region.invalidator.get("/healthcheck").body().contains("has waited"));
      assertThat(
              region
                  .invalidator
                  .getJson("/metrics")
                  .at("/gauges/tidemark.outbox.oldest.seconds:default/value")
                  .asDouble())
          .isGreaterThan(1);
      assertThat(app.count("tidemark.outbox")).isEqualTo(1);
    } finally {
      Region.kafka().thaw();
    }
    published.untilTag(tag);
    region.invalidator.awaitReady();
  }

  @Test
  void rowsOfARelayThatHangsBeforeItsCommitGoToAnother() throws SQLException {
    own(region.startInvalidator("outbox: {url: '%s'}".formatted(app.through(proxy))));
    Hold delete = own(proxy.faults().holdRequest("DELETE FROM tidemark.outbox"));
    // The driver sends a statement's text only until it has prepared it.
    proxy.faults().dropConnections();
    commit(tag);
    delete.awaitHeld();
    published.untilTag(tag);

    commit("next");

    published.untilTag("next");
    await().until(() -> app.count("tidemark.outbox") == 0);
  }

  @Test
  void badRowsAreSetAsideAndBlockNothing() throws SQLException {
    Connection transaction = own(app.begin());
    try (Statement statement = transaction.createStatement()) {
      statement.execute(
          "INSERT INTO tidemark.outbox (namespace, event) VALUES ('outbox', 'nonsense'), ('outbox', '{\"tags\": [\"half\", null]}')");
    }
    OUTBOX.invalidateTags(transaction, tag);
    transaction.commit();

    assertThat(published.untilTag(tag))
        .containsExactly(new Target.Tag("half"), new Target.Tag(tag));
    await().until(() -> app.count("tidemark.outbox") == 0);
    assertThat(app.run("SELECT cause FROM tidemark.outbox_rejected ORDER BY id"))
        .satisfiesExactly(
            cause -> assertThat(cause).contains("not JSON"),
            cause -> assertThat(cause).contains("null"));
  }

  @Test
  void rowTooLargeForTheTopicIsSplit() throws SQLException {
    long rejected = app.count("tidemark.outbox_rejected");
    Connection transaction = own(app.begin());
    String[] tags = keys(950).stream().map(i -> i + "x".repeat(1000)).toArray(String[]::new);
    Invalidation event = OUTBOX.invalidateTags(transaction, tags);
    transaction.commit();

    assertThat(published.untilTag(tags[949])).isEqualTo(event.targets());
    await().until(() -> app.count("tidemark.outbox") == 0);
    assertThat(app.count("tidemark.outbox_rejected")).isEqualTo(rejected);
  }

  @Test
  void goodTargetsAreInTheTransactionBeforeABadOneIsReported() throws SQLException {
    Connection transaction = own(app.begin());
    assertThatThrownBy(() -> OUTBOX.invalidateTags(transaction, null, tag))
        .hasMessageEndingWith("tag is null");
    transaction.commit();

    assertThat(published.untilTag(tag)).hasSize(1);
  }

  @Test
  void backlogOfLargeRowsFitsTheHeap() {
    app.run(
        "SELECT tidemark.publish('outbox', jsonb_build_object('tags', 'a', 'padding', repeat('x', 800000))) FROM generate_series(1, 400)");

    await().until(() -> app.count("tidemark.outbox") == 0);
    assertThat(region.invalidator.isAlive()).isTrue();
  }

  @Test
  void rowForANamespaceThatNobodyServesIsKeptAndReported() {
    app.run("SELECT tidemark.invalidate_tags('outbx', 'a')");
    own(() -> app.run("DELETE FROM tidemark.outbox"));

    await().until(() -> region.invalidator.get("/healthcheck").body().contains("outbx"));
    assertThat(region.invalidator.get("/ready").statusCode()).isEqualTo(200);
  }

  @Test
  void triggerAndFunctionsOfTheManualPublishWhatJavaWould() throws Exception {
    app.run("CREATE TABLE product (id bigint PRIMARY KEY, category_id bigint)");
    app.run(Manual.block("publishing.md", "CREATE TRIGGER").replace("'shop'", "'outbox'"));

    app.run(
        "INSERT INTO product VALUES (1, 7); UPDATE product SET category_id = 8; DELETE FROM product");
    app.run(
        "SELECT tidemark.invalidate_key('outbox', 'p', 42), tidemark.invalidate_key('outbox', 'p', 'a''b'), tidemark.invalidate_cache('outbox', 'c'), tidemark.invalidate_tags('outbox', NULL::text)");

    assertThat(published.until(event -> event.targets().contains(new Target.Cache("c"))))
        .allMatch(event -> event.source().equals("sql:" + Postgres.USER))
        .map(event -> new String(EventCodec.encode(event.targets()), UTF_8).replace('"', '`'))
        .containsExactly(
            "{`tags`:[`category:7`,`product:1`]}",
            "{`tags`:[`category:7`,`category:8`,`product:1`]}",
            "{`tags`:[`category:8`,`product:1`]}",
            "{`keys`:[{`cache`:`p`,`key`:`42`}]}",
            "{`keys`:[{`cache`:`p`,`key`:`a'b`}]}",
            "{`caches`:[`c`]}");
  }

  @Test
  void mistakesAreRefusedInTheWritersOwnTransaction() throws SQLException {
    Connection autoCommit = own(DriverManager.getConnection(app.url()));
    assertThatIllegalStateException()
        .isThrownBy(() -> OUTBOX.invalidateTags(autoCommit, tag))
        .withMessageContaining("auto-commit");
    assertThatThrownBy(() -> app.run("SELECT tidemark.invalidate_tags('my shop', 'a')"))
        .hasMessageContaining("namespace_is_1_to_200");
    assertThatThrownBy(() -> app.run("SELECT tidemark.publish('outbox', '{\"tgas\": [\"a\"]}')"))
        .hasMessageContaining("with tags, keys or caches");
  }

  private void commit(String tag) throws SQLException {
    try (Connection transaction = app.begin()) {
      OUTBOX.invalidateTags(transaction, tag);
      transaction.commit();
    }
  }
}
