package io.tidemark.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Source;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.contender.TidemarkReader;
import io.tidemark.bench.contender.TidemarkWriter;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Standings;
import io.tidemark.stack.InvalidatorProcess;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The median time of what operators call, on standalone Redis and on Cluster: the admin API beside
 * a ping or on a tag of two sizes, and the commands beside their start-up.
 */
public record Interfaces(Effort effort) implements Scenario {
  private static final int USUAL_TAG = 1_000;

  private static final String API = "/api/v1/namespaces/" + Servers.NAMESPACE;
  private static final String CACHE = "products";

  @Override
  public String name() {
    return "interfaces";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) {
    List<Result> results = new ArrayList<>();
    try (Owned owned = new Owned()) {
      Servers.Region cluster = servers.startClusterRegion();
      Churn.warmUp(
          owned.add(new TidemarkWriter(servers.newPublisher(), "unread")), effort.pick(8, 2));
      CacheSpec spec = CacheSpec.mostlyRemote(CACHE);
      for (Servers.Region region : List.of(servers.region(), cluster)) {
        progress.accept(region.name());
        Reader reader =
            owned.add(
                new TidemarkReader(
                    region.redis(),
                    spec,
                    key ->
                        new Source.Row(
                            Source.Row.valueOf(key),
                            List.of(Integer.parseInt(key) < USUAL_TAG ? "usual" : "large"))));
        Catalog.fill(Subject.TIDEMARK, reader, Catalog.keys(0, 11 * USUAL_TAG));
        results.addAll(admin(region));
      }
    }
    return results;
  }

  private List<Result> admin(Servers.Region region) {
    InvalidatorProcess server = region.invalidator();
    String where = ", " + region.name();
    Map<String, Runnable> calls = new LinkedHashMap<>();
    for (String path :
        List.of(
            "status", "explain?key=1&cache=" + CACHE, "events?tag=unused", "events", "malformed")) {
      calls.put("GET " + path, () -> check(server.get(API + "/" + path)));
    }
    calls.put(
        "POST invalidations, until applied",
        () -> check(server.post(API + "/invalidations?wait=applied", "{\"tags\": \"unused\"}")));
    for (String task : List.of("invalidate?tag=unused", "pause-purge", "resume-purge", "sweep")) {
      calls.put("task " + task, () -> check(server.post("/tasks/" + task, "")));
    }
    calls.put("GET /prometheus", () -> check(server.get("/prometheus")));

    List<Result> results = new ArrayList<>();
    Runnable ping = () -> check(server.get("/ping"));
    calls.forEach(
        (name, call) -> results.add(Calls.compare(name + where, call, "GET /ping", ping, effort)));
    results.add(bySize("GET keys of a tag of 10,000" + where, tag -> listKeys(server, tag)));
    results.add(
        bySize(
            "dry run of a tag of 10,000" + where,
            tag ->
                check(server.post(API + "/invalidations?dryRun", "{\"tags\": \"" + tag + "\"}"))));
    double start = command(server, "status", "--help");
    for (String line : List.of("status", "explain " + CACHE + " 1", "invalidate --tag unused")) {
      double micros = command(server, line.split(" ", -1));
      results.add(new Result("command " + line + where, "µs", micros, "its --help", start));
    }
    return results;
  }

  private Result bySize(String name, Consumer<String> call) {
    return Calls.compare(
            name, () -> call.accept("large"), "a tag of 1,000", () -> call.accept("usual"), effort)
        .atMostTimesAsLong(10);
  }

  private static void listKeys(InvalidatorProcess server, String tag) {
    for (String after = ""; after != null; ) {
      JsonNode next = server.getJson(API + "/keys?limit=500&tag=" + tag + after).required("next");
      after = next.isNull() ? null : "&after=" + next.asText();
    }
  }

  private static double command(InvalidatorProcess server, String... arguments) {
    return Calls.medianMicros(() -> server.runCommand(arguments), 1, Duration.ZERO);
  }

  private static void check(HttpResponse<String> response) {
    if (response.statusCode() != 200) {
      throw new WrongResultException(Standings.OURS, "answered " + response.body());
    }
  }
}
