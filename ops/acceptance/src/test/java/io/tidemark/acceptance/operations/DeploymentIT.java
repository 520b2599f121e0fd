package io.tidemark.acceptance.operations;

import static io.tidemark.acceptance.Command.output;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tidemark.acceptance.Command;
import io.tidemark.acceptance.Fixture;
import io.tidemark.acceptance.Region;
import io.tidemark.client.TaggedCache;
import io.tidemark.stack.Checkout;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** The files that ship for monitoring and for Compose, held to the real programs. */
class DeploymentIT extends Fixture {
  private static final Path ROOT = Path.of("../..");
  private static final Path RULES = ROOT.resolve("ops/monitoring/rules.yml");
  private static final Path DASHBOARD = ROOT.resolve("ops/monitoring/dashboard.json");
  private static final YAMLMapper YAML = new YAMLMapper();

  @TempDir Path dir;

  @Test
  void everyAlertPassesItsUnitTestAndHasARunbook() throws Exception {
    Path tests = RULES.resolveSibling("rules-test.yml");
    assertThat(output(promtool("test", "rules", tests.toString()))).endsWith("exit 0");
    assertThat(
            output(
                promtool("check", "config", ROOT.resolve("ops/compose/prometheus.yml").toString())))
        .endsWith("exit 0");
    List<String> alerts = YAML.readTree(RULES.toFile()).findValuesAsText("alert");
    assertThat(YAML.readTree(tests.toFile()).findValuesAsText("alertname"))
        .hasSameElementsAs(alerts);
    assertThat(Files.readAllLines(ROOT.resolve("docs/operations.md")))
        .containsAll(alerts.stream().map(alert -> "### " + alert).toList());
  }

  @Test
  void dashboardsQueriesParse() throws Exception {
    var rules =
        queries(DASHBOARD).stream()
            .map(query -> Map.of("alert", "panel", "expr", query.replace("$__rate_interval", "1m")))
            .toList();
    Path file = dir.resolve("panels.yml");
    YAML.writeValue(
        file.toFile(), Map.of("groups", List.of(Map.of("name", "panels", "rules", rules))));
    assertThat(output(promtool("check", "rules", "--lint=none", file.toString())))
        .contains(rules.size() + " rules found")
        .endsWith("exit 0");
  }

  @Test
  void everyMetricAndLabelThatTheyNameIsInARealScrape() throws Exception {
    Region region =
        own(
            new Region(
                marker,
                Topology.STANDALONE,
                RedisOptions.defaults(),
                "canary: {interval: 100ms}",
                "outbox: {url: 'jdbc:h2:mem:outbox;DB_CLOSE_DELAY=-1'}"));
    PrometheusMeterRegistry client = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    TaggedCache<Integer, Integer> cache = cache(own(region.client().metrics(client).build()));
    await()
        .until(
            () -> {
              keys(1000).forEach(hit -> cache.get(1, database.loader()));
              return client.scrape().contains("tidemark_hot_key_rate");
            });
    String scrape = region.invalidator.get("/prometheus").body() + client.scrape();

    assertThat(scrape)
        .containsPattern("tidemark_propagation_seconds_count\\{.*region=\"test\"} [1-9]");
    List<String> queries = new ArrayList<>(queries(RULES));
    queries.addAll(queries(DASHBOARD));
    for (String query : queries) {
      String series = "";
      for (String metric : matches("(tidemark_\\w+)", query)) {
        List<String> lines = scrape.lines().filter(line -> line.startsWith(metric + "{")).toList();
        assertThat(lines).as(metric).isNotEmpty();
        series += lines;
      }
      for (String labels : matches("by \\(([^)]+)", query)) {
        assertThat(series)
            .as(query)
            .contains(Stream.of(labels.split(", ")).map(label -> label + "=\"").toList());
      }
      for (String values : matches("(?:result|state)=~?\"([^\"]+)", query)) {
        assertThat(series)
            .as(query)
            .contains(Stream.of(values.split("\\|")).map(value -> '"' + value + '"').toList());
      }
    }
    Path file = Files.writeString(dir.resolve("scrape"), scrape);
    assertThat(output(promtool("check", "metrics").redirectInput(file.toFile())))
        .isEqualTo("exit 0");
  }

  @Test
  @SuppressWarnings("unchecked")
  void composeKeepsToLoopbackAndItsInvalidatorsPassCheck() throws Exception {
    String text =
        Files.readString(ROOT.resolve("docker-compose.yml"))
            .replaceAll("\\$\\{.*}", "a-secret-of-the-users");
    // Jackson does not follow anchors.
    JsonNode services = YAML.valueToTree(new Yaml().load(text)).get("services");
    assertThat(services.findValues("ports").stream().flatMap(JsonNode::valueStream))
        .isNotEmpty()
        .allMatch(port -> port.asText().startsWith("127.0.0.1:"));
    services.findValues("volumes").stream()
        .flatMap(JsonNode::valueStream)
        .forEach(
            volume -> assertThat(ROOT.resolve(volume.asText().replaceFirst(":.*", ""))).exists());
    for (String name : List.of("invalidator-eu", "invalidator-us")) {
      JsonNode service = services.get(name);
      Path file = ROOT.resolve(service.at("/volumes/0").asText().replaceFirst(":.*", ""));
      assertThat(
              Command.run("check", file, YAML.convertValue(service.get("environment"), Map.class)))
          .endsWith("exit 0");
    }
  }

  private static List<String> queries(Path file) throws IOException {
    return YAML.readTree(file.toFile()).findValuesAsText("expr");
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static ProcessBuilder promtool(String... arguments) {
    return new ProcessBuilder(
        Stream.concat(Stream.of(Checkout.provision("promtool")), Stream.of(arguments)).toList());
  }
}
