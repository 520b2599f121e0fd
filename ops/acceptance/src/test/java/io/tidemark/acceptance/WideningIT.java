package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.Target;
import io.tidemark.acceptance.operations.Api;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.protocol.ReservedTags;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.publisher.Outbox;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Sql;
import io.tidemark.stack.Topology;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Targets that cannot be sent as they were given still reach the entries that they name. */
class WideningIT extends Fixture {
  private static final String NAMESPACE = "widening";
  private static final List<String> ODD_TAGS =
      List.of("", "é".repeat(550), "a\uD83D", "a\0b", "tidemark:canary:1:1", "tidemark:x", "n:");

  private static Sql app;
  private static Region region;
  private static Api api;

  @BeforeAll
  static void start() {
    app = Region.postgres().createDatabase(NAMESPACE);
    region =
        new Region(
            NAMESPACE,
            Topology.STANDALONE,
            RedisOptions.defaults(),
            "ledger: {}",
            "outbox: {url: '%s'}".formatted(app.url()));
    api = Api.of(region.invalidator, NAMESPACE);
  }

  @AfterAll
  static void stop() {
    region.close();
  }

  @Test
  void anyTextIsATagOnEveryPathAndDropsNothingElse() throws SQLException {
    Tidemark reader = own(region.client().publisher(region.publisher).build());
    TaggedCache<Integer, Integer> cache = cache(reader);
    var producer = own(Kafka.producer(Map.of()));
    Connection transaction = own(app.begin());
    cache.get(0, database.loader(tag));
    for (String odd : ODD_TAGS) {
      String json = "{\"tags\": [\"" + escaped(odd) + "\"]}";
      List<Path> paths =
          List.of(
              () -> reader.invalidate(Invalidation.builder().tags(odd).build()).join(),
              () -> region.publisher.invalidateTags(odd).join(),
              () -> Kafka.send(producer, region, 0, json).join(),
              () -> api.invalidate("", json).ok(),
              () -> Outbox.forNamespace(NAMESPACE).invalidateTags(transaction, odd),
              () -> fromSql(transaction, odd, json));
      for (Path path : paths) {
        cache.get(1, database.loader(odd));
        assertThat(cache.getIfPresent(1)).as(json).isNotNull();
        path.invalidate();
        transaction.commit();
        await(json).until(() -> cache.getIfPresent(1) == null);
        applied(region.publisher.invalidateKey(name, -1), reader);
      }
    }

    assertThat(cache.getIfPresent(0)).isNotNull();
    for (String odd : ODD_TAGS) {
      String text = odd.contains("\uD83D") ? new Target.Tag(odd).name() : odd; // Not in a URL.
      String query = "tag=" + URLEncoder.encode(text, StandardCharsets.UTF_8);
      assertThat(new Search(region.invalidator, NAMESPACE).atLeast(6, query)).hasSize(6);
    }
  }

  @Test
  void aTagThatLooksLikeACanarysStillReachesValuesWithUnknownTags() {
    Tidemark reader = instance(region);
    TaggedCache<Integer, Integer> cache = cache(reader);
    cache.get(1, database.loader(ReservedTags.ANY));
    assertThat(cache.getIfPresent(1)).isNotNull();

    applied(region.publisher.invalidateTags(ReservedTags.CANARY + "2:2"), reader);

    assertThat(cache.getIfPresent(1)).isNull();
  }

  @Test
  void theApiAppliesGoodTargetsAndNamesBadOnes() {
    Tidemark reader = instance(region);
    TaggedCache<String, String> cache = reader.cache(name, String.class, String.class).build();
    String longKey = "k".repeat(9_000);
    String digest = Target.Key.named(name, longKey).key();
    List.of(digest, "other").forEach(key -> cache.get(key, (id, load) -> "value"));

    Api.Answer answer =
        api.invalidate(
            "",
            "{\"tags\": [null], \"keys\": [{\"cache\": \"%s\", \"key\": \"%s\"}]}"
                .formatted(name, longKey));
    reader.await(Receipt.parse(answer.body().get("receipt").asText()), PATIENCE);

    assertThat(answer.status()).isEqualTo(207);
    assertThat(answer.body().at("/problems/0").asText()).contains("but is null");
    assertThat(cache.getIfPresent(digest)).isNull();
    assertThat(cache.getIfPresent("other")).isNotNull();
  }

  @Test
  void eventsOutliveAnOutageAndWidenOnceTheBacklogIsFull() {
    Tidemark reader = instance(region);
    TaggedCache<Integer, Integer> products = cache(reader);
    TaggedCache<Integer, Integer> prices =
        reader.cache(name + "-prices", Integer.class, Integer.class).build();
    InvalidationPublisher publisher =
        own(
            InvalidationPublisher.builder()
                .kafka(Region.kafka().bootstrap())
                .namespace(NAMESPACE)
                .timeout(Duration.ofMillis(200))
                .maxBacklog(1, 1 << 20)
                .build());
    products.getAll(keys(3), database.bulkLoader());
    prices.getAll(keys(2), database.bulkLoader());

    failDuringAnOutage(publisher, key(name, 0), key(prices.name(), 0));
    await().until(() -> products.getIfPresent(0) == null && prices.getIfPresent(1) == null);
    assertThat(products.getIfPresent(1)).isNotNull();

    failDuringAnOutage(publisher, key(name, 1), event());
    await().until(() -> products.getIfPresent(2) == null);
    assertThat(publisher.problem()).isEmpty();
  }

  @Test
  void everythingIsDroppedExplainedRecordedAndPurged() {
    Tidemark reader = instance(region);
    TaggedCache<Integer, Integer> cache = cache(reader);
    cache.getAll(keys(5), database.bulkLoader());
    String body = "{\"everything\": true, \"reason\": \"" + marker + "\"}";
    assertThat(api.invalidate("dryRun", body).ok().at("/redis/0/entries").asInt())
        .isEqualTo(region.keysContaining("}:k:").size());

    api.task("pause-purge").ok();
    try {
      reader.await(Receipt.parse(api.invalidate("", body).ok().get("receipt").asText()), PATIENCE);
      assertThat(cache.getIfPresent(1)).isNull();
      assertThat(cache(instance(region)).getIfPresent(1)).isNull();
      JsonNode kill =
          await()
              .until(
                  () -> api.get("explain?key=1&cache=" + name).ok().at("/redis/0/killedBy"),
                  found -> found.at("/event/reason").asText().equals(marker));
      assertThat(kill.get("target")).hasToString("{\"everything\":true}");
      assertThat(api.get("events?everything").ok().at("/events/0/reason").asText())
          .isEqualTo(marker);
    } finally {
      api.task("resume-purge").ok();
    }

    api.invalidate("wait=purged&timeout=30", body).ok();
    assertThat(region.entriesOf(name)).isEmpty();
    cache.get(1, database.loader());
    assertThat(cache(instance(region)).getIfPresent(1)).isNotNull();
  }

  @Test
  void anInstanceObeysItsOwnEverythingBeforeKafkaHasIt() {
    Tidemark writer = own(region.client().publisher(region.publisher).build());
    TaggedCache<Integer, Integer> cache = cache(writer);
    cache.get(1, database.loader());
    CompletableFuture<Receipt> published;
    Region.kafka().freeze();
    try {
      published = writer.invalidate(Invalidation.builder().everything().build());
      assertThat(cache.getIfPresent(1)).isNull();
    } finally {
      Region.kafka().thaw();
    }
    applied(published, writer);
  }

  /** The first event fills the backlog, and its future fails before the second is published. */
  private static void failDuringAnOutage(
      InvalidationPublisher publisher, Invalidation first, Invalidation second) {
    Region.kafka().freeze();
    try {
      assertThatThrownBy(publisher.publish(first)::join).hasMessageContaining("stays queued");
      assertThatThrownBy(publisher.publish(second)::join).hasMessageContaining("backlog is full");
    } finally {
      Region.kafka().thaw();
    }
  }

  private static Invalidation key(String cache, int key) {
    return Invalidation.builder().key(cache, key).build();
  }

  /** PostgreSQL's text holds neither NUL nor half a pair, so those go in as JSON escapes. */
  private static void fromSql(Connection transaction, String tag, String json) throws SQLException {
    boolean isText = !tag.contains("\0") && !tag.contains("\uD83D");
    try (PreparedStatement call =
        transaction.prepareStatement(
            isText
                ? "SELECT tidemark.invalidate_tags(?, ?::text, NULL)"
                : "INSERT INTO tidemark.outbox (namespace, event) VALUES (?, ?)")) {
      call.setString(1, NAMESPACE);
      call.setString(2, isText ? tag : json);
      call.execute();
    }
  }

  private static String escaped(String text) {
    return text.chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining());
  }

  private interface Path {
    void invalidate() throws SQLException;
  }
}
