package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.Target;
import io.tidemark.client.TaggedCache;
import io.tidemark.stack.Debezium;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Sql;
import io.tidemark.stack.Topology;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Writes that bypass the application, through real Debezium, with the manual's mapping. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CdcIT extends Fixture {
  private static final String PRODUCT = "shop.public.product";
  private static final Target PRODUCTS = new Target.Cache("products");
  private static final Target LISTINGS = new Target.Cache("listings");
  private static final String TYPED = "{n}|{d}|{t}|{ts}|{ms}|{tz}|{u}|{b}|{s}";
  private static final String DECLARED =
      "{n:numeric(10,2)}|{d:date}|{t:time}|{ts:timestamp}|{ms:timestamp(3)}|{tz:timestamptz}|{u:uuid}|{b:boolean}|{s:text}";

  /** A relay that starts again repeats events, which would reach a test that expects its own. */
  private static final int AFTER_THE_OTHERS = Order.DEFAULT + 1;

  private static Sql shop;
  private static Sql plain;
  private static Region region;
  private static List<Debezium> connectors;

  private Published published;

  @BeforeAll
  static void start() throws Exception {
    shop = Region.postgres().createDatabase("shop");
    plain = Region.postgres().createDatabase("plain");
    for (Sql each : List.of(shop, plain)) {
      each.run(
          "CREATE TABLE product (id bigint PRIMARY KEY, category_id bigint NOT NULL DEFAULT 3, name text NOT NULL DEFAULT 'x')");
      each.run(
          "CREATE TABLE typed (id int PRIMARY KEY, n numeric(10,2), d date, t time, ts timestamp, ms timestamp(3), tz timestamptz, u uuid, b boolean, s text)");
    }
    try (Admin admin = Kafka.admin()) {
      admin
          .createTopics(
              List.of(PRODUCT, "shop.public.typed", "plain.public.product", "plain.public.typed")
                  .stream()
                  .map(name -> new NewTopic(name, 1, (short) 1))
                  .toList())
          .all()
          .get();
    }
    createCompactedTopic();
    String kafka = Region.kafka().bootstrap();
    connectors =
        List.of(
            Debezium.start(Region.newFolder(), Region.postgres(), "shop", kafka),
            Debezium.start(
                Region.newFolder(),
                Region.postgres(),
                "plain",
                kafka,
                "converter.schemas.enable=false"));
    region =
        new Region(
            "cdc",
            Topology.STANDALONE,
            RedisOptions.defaults(),
            Manual.block("publishing.md", "otherwise:")
                + """
                - {topic: shop.public.typed, tags: '%s', otherwise: {caches: typed}}
                - {topic: compacted, tags: '{id:int}', otherwise: {caches: compacted}}
                - {topic: plain.public.typed, tags: '%s', otherwise: {caches: typed}}
                - {topic: plain.public.product, tags: ['id:{id:bigint}', 'category:{category_id:bigint}'], otherwise: {caches: listings}}
              """
                    .formatted(TYPED, DECLARED));

    settle();
  }

  @AfterAll
  static void stop() {
    region.close();
    connectors.forEach(Debezium::close);
  }

  @BeforeEach
  void listen() {
    published = own(new Published(region));
  }

  @Test
  void bothRowsCountAndReadersSeeTheChange() {
    TaggedCache<Integer, Integer> cache = cache(instance(region));
    shop.run("ALTER TABLE product REPLICA IDENTITY FULL; INSERT INTO product VALUES (1, 7)");
    assertThat(published.untilTag("category:7")).containsExactly(tag("category:7"), key(1));
    cache.get(1, database.loader("category:7"));

    shop.run("UPDATE product SET category_id = 8 WHERE id = 1");
    assertThat(published.untilTag("category:8"))
        .containsExactly(tag("category:7"), tag("category:8"), key(1));
    await().until(() -> cache.getIfPresent(1) == null);

    shop.run("DELETE FROM product WHERE id = 1; INSERT INTO product VALUES (2, 9)");
    assertThat(published.untilTag("category:9"))
        .as("the tombstone adds nothing")
        .containsExactly(tag("category:8"), key(1), tag("category:9"), key(2));
  }

  @Test
  void oldRowThatPostgresDidNotSendIsNeverGuessed() {
    shop.run("ALTER TABLE product REPLICA IDENTITY DEFAULT; INSERT INTO product VALUES (11, 17)");
    published.untilTag("category:17");
    plain.run("INSERT INTO product VALUES (11, 27)");
    published.untilTag("category:27");

    shop.run("UPDATE product SET category_id = 18 WHERE id = 11");
    assertThat(widening("has no old row")).contains(key(11), tag("category:18"), LISTINGS);

    shop.run("DELETE FROM product WHERE id = 11");
    assertThat(widening("may have only its key"))
        .contains(key(11), LISTINGS)
        .doesNotContain(tag("category:0"), tag("category:3"));
    plain.run("DELETE FROM product WHERE id = 11");
    assertThat(widening("may have only its key"))
        .contains(tag("id:11"), LISTINGS)
        .doesNotContain(tag("category:0"), tag("category:3"));
  }

  @Test
  void changeIsPublishedAgainInCaseItsCommitWasNotYetVisible() {
    shop.run("INSERT INTO product VALUES (31, 47)");
    published.untilTag("category:47");

    published.awaitRepeatOf("category:47");
  }

  @Test
  void truncateInvalidatesEverythingThatTheTableFeeds() {
    shop.run("TRUNCATE product");

    assertThat(widening("truncated")).containsExactlyInAnyOrder(PRODUCTS, LISTINGS);
  }

  @Test
  void columnsReadAsJavaPrintsThemWithOrWithoutTheSchema() {
    for (Sql each : List.of(shop, plain)) {
      each.run(
          "INSERT INTO typed VALUES (1, -19.5, '1969-12-31', '10:15', '2030-01-31 12:00:01.000123', '2030-01-31 12:00:01.5', '2030-01-31 13:00+01', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', true, 'é{x}')");

      assertThat(published.until(event -> true).get(0).targets())
          .containsExactly(
              tag(
                  "-19.50|1969-12-31|10:15|2030-01-31T12:00:01.000123|2030-01-31T12:00:01.500|2030-01-31T12:00:00Z|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|true|é{x}"));
    }
  }

  @Test
  @Order(AFTER_THE_OTHERS + 1)
  void changesMadeWhileNobodyRelaysArriveLaterOrAreCoveredIfKafkaLostThem() throws Exception {
    region.invalidator.stop();
    var producer = own(Kafka.producer(Map.of()));
    long offset =
        producer
            .send(new ProducerRecord<>("shop.public.typed", "lost".getBytes(UTF_8)))
            .get()
            .offset();
    own(Kafka.admin())
        .deleteRecords(
            Map.of(
                new TopicPartition("shop.public.typed", 0),
                RecordsToDelete.beforeOffset(offset + 1)))
        .all()
        .get();
    shop.run("INSERT INTO product VALUES (21, 37)");
    Published second = own(new Published(region));

    region.invalidator.restart();

    assertThat(widening("no longer has changes")).contains(new Target.Cache("typed"));
    second.untilTag("category:37");
  }

  /** An aborted transaction leaves the same gap as compaction, and sooner. */
  @Test
  @Order(AFTER_THE_OTHERS)
  void gapInACompactedTopicAndItsRecreationAreCovered() throws Exception {
    var producer = own(Kafka.producer(Map.of("transactional.id", marker)));
    producer.initTransactions();
    producer.beginTransaction();
    producer.send(insertOf(1)).get();
    producer.abortTransaction();

    assertThat(widening("compaction may have removed"))
        .containsExactly(new Target.Cache("compacted"));

    own(Kafka.admin()).deleteTopics(List.of("compacted")).all().get();
    await().ignoreExceptions().untilAsserted(CdcIT::createCompactedTopic);

    assertThat(widening("not been followed until now")).contains(new Target.Cache("compacted"));
  }

  private static ProducerRecord<byte[], byte[]> insertOf(int id) {
    return new ProducerRecord<>(
        "compacted",
        ("" + id).getBytes(UTF_8),
        ("{\"op\":\"c\",\"after\":{\"id\":" + id + "}}").getBytes(UTF_8));
  }

  private static void createCompactedTopic() throws Exception {
    try (Admin admin = Kafka.admin()) {
      admin
          .createTopics(
              List.of(
                  new NewTopic("compacted", 1, (short) 1)
                      .configs(Map.of("cleanup.policy", "compact"))))
          .all()
          .get();
    }
  }

  /** The targets up to those that were widened for this cause. */
  private List<Target> widening(String cause) {
    return published.until(event -> event.reason().contains(cause)).stream()
        .flatMap(event -> event.targets().stream())
        .toList();
  }

  /** Each topic's first event covers what came before it was followed. */
  private static void settle() throws Exception {
    try (Admin admin = Kafka.admin()) {
      for (String topic :
          List.of(
              PRODUCT,
              "compacted",
              "shop.public.typed",
              "plain.public.product",
              "plain.public.typed")) {
        await()
            .ignoreExceptions()
            .until(
                () ->
                    !admin
                        .listConsumerGroupOffsets("tidemark-cdc.cdc." + topic)
                        .partitionsToOffsetAndMetadata()
                        .get()
                        .isEmpty());
      }
    }
  }

  private static Target tag(String name) {
    return new Target.Tag(name);
  }

  private static Target key(int id) {
    return new Target.Key("products", "" + id);
  }
}
