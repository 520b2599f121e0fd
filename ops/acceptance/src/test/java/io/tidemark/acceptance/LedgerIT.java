package io.tidemark.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What the ledger records, and how it is found, in the default H2 file and in PostgreSQL. */
@ParameterizedClass
@ValueSource(strings = {"h2", "postgresql"})
class LedgerIT extends Fixture {
  private static Region region;
  private static Search search;

  @Parameter String engine;

  @BeforeParameterizedClassInvocation
  static void start(String engine) {
    String url =
        engine.equals("h2")
            ? ""
            : ", url: '" + Region.postgres().createDatabase("ledger").url() + "'";
    region =
        new Region(
            "ledger-" + engine,
            Topology.STANDALONE,
            RedisOptions.defaults(),
            "ledger: {retention: 1h" + url + "}");
    search = new Search(region.invalidator, region.namespace);
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    region.close();
  }

  @Test
  void eventIsFoundByEachOfItsPartsWithWhenItWasAppliedAndPurged() {
    String oddKey = "a'b\"%\0é&";
    Receipt receipt =
        region
            .publisher
            .publish(
                Invalidation.builder()
                    .tags(tag)
                    .key(name, oddKey)
                    .cache(name + "2")
                    .id(marker)
                    .source(marker + "writer")
                    .reason("why\0")
                    .build())
            .join();

    JsonNode event =
        await()
            .until(
                () -> search.atLeast(1, "tag=" + tag).get(0),
                found -> found.at("/regions/test/purged").isTextual());

    assertThat(event.get("reason").asText()).startsWith("why");
    assertThat(event.at("/targets/keys/0/key").asText()).isEqualTo(oddKey);
    assertThat(event.at("/kafka/offset").asLong()).isEqualTo(receipt.offset());
    assertThat(
            List.of("/time", "/regions/test/applied", "/regions/test/purged").stream()
                .map(field -> Instant.parse(event.at(field).asText()))
                .toList())
        .isSorted();
    for (String query :
        List.of(
            "id=" + marker,
            "source=" + marker + "writer",
            "cache=" + name + "2",
            "cache=" + name + "&key=" + URLEncoder.encode(oddKey, UTF_8),
            "tag=" + tag + "&id=" + marker)) {
      assertThat(search.all(query)).as(query).containsExactly(event);
    }
    for (String query :
        List.of("cache=" + name, "tag=" + tag + "&source=other", "tag=" + tag + "&malformed")) {
      assertThat(search.all(query)).as(query).isEmpty();
    }
  }

  @Test
  void pagesAreNewestFirstAndCompleteEvenWithinOneMillisecond() throws Exception {
    Instant base = Instant.ofEpochMilli(System.currentTimeMillis()).minusSeconds(600);
    List<Long> offsets = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      offsets.add(
          0, send(base.plusSeconds(i / 10), "{'tags': '%s', 'source': '%1$s'}".formatted(tag)));
    }

    assertThat(Search.offsets(search.atLeast(30, "limit=7&tag=" + tag))).isEqualTo(offsets);
    assertThat(Search.offsets(search.all("limit=10&source=" + tag))).isEqualTo(offsets);
    String second =
        "from=%s&to=%s"
            .formatted(base.plusSeconds(1), base.plusSeconds(2).toString().replace("Z", "+00:00"));
    assertThat(Search.offsets(search.all("limit=3&" + second))).isEqualTo(offsets.subList(10, 20));
    assertThat(Search.offsets(search.all(second + "&tag=" + tag)))
        .isEqualTo(offsets.subList(10, 20));
  }

  @Test
  void noRecordStallsItAndMalformedOnesKeepTheirCauseAndPayload() throws Exception {
    Instant now = Instant.now();
    send(
        now,
        "{'tags': ['%s', null], 'id': '%s', 'source': '\\u0000\\ud800'}"
            .formatted(tag, "long".repeat(5000)));
    send(now, "\0not json");
    send(now, null);
    send(now.plusSeconds(1800), "{'tags': '%s'}".formatted(tag));
    region
        .publisher
        .invalidateTags(keys(50_000).stream().map(number -> "many" + number).toList())
        .join();

    assertThat(search.atLeast(1, "tag=many49999").get(0).at("/targets/tags")).hasSize(50_000);
    assertThat(search.all("tag=" + tag))
        .hasSize(2)
        .allMatch(event -> Instant.parse(event.get("time").asText()).isBefore(Instant.now()));
    assertThat(search.all("malformed=true&limit=2"))
        .map(event -> event.get("problem").asText() + "|" + event.path("payload").asText())
        .satisfiesExactly(
            text -> assertThat(text).isEqualTo("the record has no value|"),
            text -> assertThat(text).endsWith("|\0not json"),
            text -> assertThat(text).contains("null", "|{'tags'"));
  }

  @Test
  void eventIsForgottenAfterTheRetentionPeriod() throws Exception {
    send(Instant.now().minusSeconds(3597), "{'tags': '%s'}".formatted(tag));
    long recent = send(Instant.now().minusSeconds(3000), "{'tags': '%s'}".formatted(tag));
    search.atLeast(2, "tag=" + tag);

    await().until(() -> Search.offsets(search.all("tag=" + tag)).equals(List.of(recent)));
  }

  @Test
  void mistakeInASearchIsNamed() {
    Map.of(
            "tga=a",
            "tga",
            "limit=0",
            "limit must",
            "to=%2B999999999-01-01T00:00:00Z",
            "to must",
            "from=yesterday",
            "from must",
            "after=x",
            "after must",
            "key=1",
            "needs its cache",
            "cache=",
            "cache name is empty",
            "tag=a&tag=b",
            "more than once")
        .forEach(
            (query, message) -> {
              var response = region.invalidator.get(search.path(query));
              assertThat(response.statusCode()).as(query).isEqualTo(400);
              assertThat(response.body()).contains(message);
            });
    assertThat(region.invalidator.get("/api/v1/namespaces/other/events").statusCode())
        .isEqualTo(404);
  }

  private long send(Instant time, String value) throws Exception {
    try (var producer = Kafka.producer(Map.of())) {
      return producer
          .send(
              new ProducerRecord<>(
                  "tidemark." + region.namespace,
                  0,
                  time.toEpochMilli(),
                  null,
                  value == null ? null : value.getBytes(UTF_8)))
          .get()
          .offset();
    }
  }
}
