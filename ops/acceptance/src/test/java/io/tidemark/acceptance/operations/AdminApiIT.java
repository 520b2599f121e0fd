package io.tidemark.acceptance.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.acceptance.Command;
import io.tidemark.acceptance.Kafka;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.stack.Topology;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The four questions of the person on call, asked of the API, the tasks and the commands. */
class AdminApiIT extends OnTwoRegions {
  private final String byTag = "{\"tags\": [\"" + tag + "\"]}";

  @BeforeAll
  static void start() {
    startRegions(Topology.CLUSTER);
  }

  @Test
  void invalidationIsPurgedEverywhereAndTheLedgerSaysWhoActed() {
    Tidemark far = instance(us);
    cache(far).get(1, database.loader(tag));

    JsonNode published =
        api.invalidate(
                "wait=purged",
                "{\"tags\": [\""
                    + tag
                    + "\"], \"source\": \"somebody else\", \"reason\": \"100% wrong\"}")
            .ok();

    assertThat(published.get("regions")).hasToString("{\"eu\":\"purged\",\"us\":\"purged\"}");
    assertThat(us.holds(name, 1)).isFalse();
    far.await(Receipt.parse(published.get("receipt").asText()), PATIENCE);
    JsonNode event =
        await()
            .until(
                () -> api.get("events?id=" + published.get("id").asText()).ok().at("/events/0"),
                JsonNode::isObject);
    assertThat(event.get("source").asText()).isEqualTo("admin:stack");
    assertThat(event.get("reason").asText()).isEqualTo("100% wrong (for somebody else)");
    assertThat(api.get("events?source=tidemark-canary").ok().get("events")).isEmpty();
  }

  @Test
  void regionWhoseRedisHangsIsLateAndBehindWhileItsProcessStaysAlive() {
    us.redis.nodes().get(0).freeze();
    try {
      Api.Answer answer = api.invalidate("wait=applied&timeout=2", byTag);
      assertThat(answer.status()).isEqualTo(202);
      assertThat(answer.body().get("regions")).hasToString("{\"eu\":\"applied\",\"us\":\"late\"}");
      await()
          .until(() -> state("us").equals("behind") && api.log("us").get("lagEvents").asLong() > 0);
      assertThat(api.log("us").get("problem").asText()).containsIgnoringCase("timed out");
      assertThat(us.invalidator.get("/ping").statusCode()).isEqualTo(200);
      assertThat(
              Api.of(us.invalidator, us.namespace)
                  .get("explain?cache=a&key=b")
                  .ok()
                  .at("/redis/0/state")
                  .asText())
          .isEqualTo("unknown");
    } finally {
      us.redis.nodes().get(0).thaw();
    }
  }

  @Test
  void statusShowsAnotherRegionsInstancesHotKeysAndCanary() {
    Tidemark far = own(us.client().instanceName(marker).build());
    TaggedCache<Integer, Integer> cache = cache(far);
    JsonNode log =
        await()
            .until(
                () -> {
                  keys(2000).forEach(hit -> cache.get(42, database.loader()));
                  return api.log("us");
                },
                found -> !found.get("hotKeys").isEmpty());

    assertThat(log.at("/hotKeys/0/key").asText()).isEqualTo("#1");
    assertThat(log.at("/instances/worst").findValuesAsText("name")).contains(marker);
    assertThat(log.at("/propagationMillis/default").asDouble()).isPositive();
    assertThat(api.log("eu").at("/memory/maxBytes").asLong()).isEqualTo(300 << 20);
    assertThat(api.log("eu").at("/memory/evictionPolicy").asText()).isEqualTo("volatile-lru");

    far.close();
    await()
        .until(
            () -> !api.log("us").at("/instances/worst").findValuesAsText("name").contains(marker));
  }

  @Test
  void explainFollowsAKeyFromValidToPurgedAndNeverShowsItsValue() {
    String key = "a/b c?&{}é";
    String explain = "explain?cache=" + name + "&key=" + Api.encode(key);
    assertThat(api.get(explain).ok().at("/redis/0/state").asText()).isEqualTo("absent");
    Tidemark instance = instance(eu);
    instance
        .cache(name, String.class, String.class)
        .jitter(0)
        .build()
        .get(
            key,
            (id, load) -> {
              load.tag(tag);
              return "confidential";
            });

    JsonNode valid = api.get(explain).ok();
    assertThat(valid.at("/redis/0/state").asText()).isEqualTo("valid");
    assertThat(valid.at("/redis/0/entry/tags/0").asText()).isEqualTo(tag);
    assertThat(valid.at("/redis/0/entry/ttlMillis").asLong()).isBetween(500_000L, 600_000L);
    assertThat(valid.toString()).doesNotContain("confidential");

    api.task("pause-purge").ok();
    try {
      await().until(() -> api.log("eu").at("/purge/paused/by").asText().equals("stack"));
      applied(
          eu.publisher.publish(Invalidation.builder().tags(tag).reason("the killer").build()),
          instance);
      applied(
          eu.publisher.publish(Invalidation.builder().tags(tag).reason("too late").build()),
          instance);
      await().until(() -> api.log("eu").at("/purge/behindMillis").asLong() > 3000);

      JsonNode killed =
          await()
              .until(
                  () -> api.get(explain).ok(),
                  found -> found.at("/latestEvents/0/reason").asText().equals("too late"));
      assertThat(killed.at("/redis/0/state").asText()).isEqualTo("invalidated");
      assertThat(killed.at("/redis/0/killedBy/event/reason").asText()).isEqualTo("the killer");
      assertThat(api.task("sweep").status()).isEqualTo(409);
    } finally {
      api.task("resume-purge").ok();
    }

    eu.awaitPurge();
    JsonNode purged = api.get(explain).ok().at("/redis/0");
    assertThat(purged.get("state").asText()).isEqualTo("absent");
    assertThat(purged.at("/killedBy/target/tags/0").asText()).isEqualTo(tag);
  }

  @Test
  void dryRunCountsEachEntryOnceAndPagesListThemAll() {
    TaggedCache<Integer, Integer> cache =
        instance(eu).cache(name + "[*]", Integer.class, Integer.class).build();
    cache.getAll(keys(300), database.bulkLoader(tag, tag + "-too"));
    cache.get(-1, database.loader());
    Api viewer = api.as(eu.invalidator.readOnlyToken());

    String both =
        "{\"tags\": [\"%s\", \"%1$s-too\"], \"keys\": [{\"cache\": \"%s\", \"key\": -1}]}"
            .formatted(tag, cache.name());
    assertThat(viewer.invalidate("dryRun=true", both).ok().at("/redis/0").toString())
        .contains("\"entries\":301,\"precision\":\"exact\"");
    assertThat(
            viewer
                .invalidate("dryRun", "{\"caches\": [\"" + cache.name() + "\"]}")
                .ok()
                .at("/redis/0/entries")
                .asInt())
        .isEqualTo(301);

    Set<Integer> listed = new HashSet<>();
    int pages = 0;
    for (String after = ""; after != null; pages++) {
      JsonNode page = viewer.get("keys?limit=40&tag=" + tag + after).ok();
      page.get("keys").forEach(key -> listed.add(key.get("key").asInt()));
      after = page.hasNonNull("next") ? "&after=" + page.get("next").asText() : null;
    }
    assertThat(listed).containsExactlyInAnyOrderElementsOf(keys(300));
    assertThat(pages).isGreaterThan(3);
  }

  @Test
  void sweepRunsWhenAskedAndTheTaskInvalidates() {
    long before = eu.counter("tidemark.sweep.completed");
    api.task("sweep").ok();
    await().until(() -> eu.counter("tidemark.sweep.completed") > before);

    cache(instance(us)).get(1, database.loader());
    api.task("invalidate?wait=purged&key=1&cache=" + name).ok();
    assertThat(us.holds(name, 1)).isFalse();
    assertThat(
            api.send("POST", "/tasks/invalidate?tag=a", "application/json", "{\"dryRun\": true}")
                .statusCode())
        .isEqualTo(415);
    assertThat(api.task("pause-purge?minutes=0").refusal()).startsWith("400 minutes must be");
  }

  @Test
  void malformedEventsAreListedWithTheirPayload() {
    Kafka.send(own(Kafka.producer(Map.of())), eu, 0, "not json").join();
    await().until(() -> api.get("malformed").ok().findValuesAsText("payload").contains("not json"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      dryrun=true      | {"tags": ["a"]}                  | 400 "dryrun" is not one of
      wait=soon        | {"tags": ["a"]}                  | 400 wait must be applied or purged
      timeout=999      | {"tags": ["a"]}                  | 400 timeout must be from 1 to 120
      kafka=mars       | {"tags": ["a"]}                  | 400 kafka must be one of [default]
      wait=applied     | {"tags": ["a"], "dryRun": true}  | 400 the body's field "dryRun"
      wait=applied     | {"caches": [""]}                 | 400 the body is not an event: cache name is empty
      wait=applied     | {"tags": ["a"                    | 400 the body is not an event: not JSON
      wait=applied     | {}                               | 400 the body is not an event
      """)
  void mistakeIsNamed(String query, String body, String refusal) {
    assertThat(api.invalidate(query, body).refusal()).startsWith(refusal);
  }

  @Test
  void otherMistakesAreNamed() {
    assertThat(api.get("explain?cache=a").refusal()).isEqualTo("400 key is required");
    assertThat(api.get("keys?tag=a&limit=501").refusal()).startsWith("400 limit must be");
    assertThat(api.get("keys?tag=a&after=x").refusal()).startsWith("400 after must be");
    assertThat(api.get("invalidations").refusal()).startsWith("405");
    assertThat(api.get("statistics").refusal()).startsWith("404").contains("status");
    assertThat(Api.of(eu.invalidator, "other").get("status").refusal()).startsWith("404 namespace");
    assertThat(Api.of(us.invalidator, us.namespace).get("events").refusal())
        .contains("keeps no ledger");
    assertThat(api.invalidate("", " ".repeat((4 << 20) + 1)).refusal()).startsWith("413");
    api.get("explain?cache=a&key=" + Api.encode("é".repeat(4096))).ok();
  }

  @Test
  void tokensGuardAllButProbesMetricsAndTheConsolesFiles() throws IOException {
    Api nobody = api.as("not-a-token-at-all");
    Api viewer = api.as(eu.invalidator.readOnlyToken());
    for (String open :
        List.of("/ping", "/ready", "/metrics", "/prometheus", "/console/", "/console/main.js")) {
      assertThat(nobody.send("GET", open, "").statusCode()).as(open).isEqualTo(200);
    }
    for (String guarded :
        List.of(
            "/",
            "/threads",
            "/tasks",
            "/api/v1/namespaces",
            "/api/v1/openapi.yaml",
            "/console/../threads")) {
      assertThat(nobody.send("GET", guarded, "").statusCode()).as(guarded).isEqualTo(401);
    }
    for (String task : List.of("gc", "log-level", "sweep", "pause-purge", "invalidate?tag=a")) {
      assertThat(nobody.task(task).status()).isEqualTo(401);
      assertThat(viewer.task(task).refusal()).startsWith("403 the token viewer is read-only");
    }
    assertThat(viewer.invalidate("", byTag).status()).isEqualTo(403);
    Api.Answer served = Api.parse(viewer.send("GET", "/api/v1/namespaces", ""));
    api.assertMatchesDocument("GET", "/namespaces", served);
    assertThat(eu.invalidatorLog() + served + viewer.get("status"))
        .doesNotContain(api.token(), viewer.token(), nobody.token());
  }

  @Test
  void commandsAnswerInWordsAndWithExitCodes() throws Exception {
    Map<String, String> environment =
        Map.of(
            "TIDEMARK_ADMIN_URL",
            eu.invalidator.adminUrl() + "/",
            "TIDEMARK_TOKEN",
            api.token() + "\n");
    cache(instance(eu)).get(1, database.loader(tag, "\u001b[2J"));

    assertThat(Command.run(environment, "status"))
        .contains("Region \"eu\" is current", "Region \"us\" is current")
        .endsWith("exit 0");
    assertThat(Command.run(environment, "explain", name, "1"))
        .contains("is valid", tag)
        .doesNotContain("\u001b")
        .endsWith("exit 0");
    assertThat(Command.run(environment, "invalidate", "--tag", tag, "--wait", "purged"))
        .contains("Region \"us\": purged")
        .endsWith("exit 0");
    assertThat(eu.holds(name, 1)).isFalse();
    assertThat(Command.run(environment, "invalidate", "--everything", "--dry-run"))
        .contains("would invalidate")
        .endsWith("exit 0");
    assertThat(
            Command.run(
                Map.of("TIDEMARK_TOKEN", "wrong"), "status", "--url", eu.invalidator.adminUrl()))
        .isEqualTo("this bearer token is not known here\nexit 1");
  }
}
