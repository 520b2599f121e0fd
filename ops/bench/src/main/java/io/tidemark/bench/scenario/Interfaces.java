package io.tidemark.bench.scenario;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.bench.contender.AnnotatedReader;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The median time of what users call besides the client, on standalone Redis and on Cluster:
 * Spring's annotations beside Spring Data Redis, the admin API on a tag of two sizes, and the
 * commands beside the calls that they make.
 */
public record Interfaces(Effort effort) implements Scenario {
  private static final int USUAL_TAG = 1_000;
  private static final int KEYS = 5_000;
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
          owned.add(new TidemarkWriter(servers.newPublisher(), "unread")),
          effort.pick(8, 2));
      CacheSpec spec = CacheSpec.mostlyRemote(CACHE);
      Map<String, Double> theirs =
          annotations(owned.add(AnnotatedReader.redis(servers.peerRedis(), spec, new Catalog())));
      for (Servers.Region region :
          List.of(
              new Servers.Region("standalone", servers.tidemarkRedis(), servers.invalidator()),
              cluster)) {
        progress.accept(region.name());
        AnnotatedReader bean =
            owned.add(
                AnnotatedReader.tidemark(region.redis(), servers.kafka(), spec, new Catalog()));
        results.add(
            new Result(
                "@Cacheable from L1, copied, " + region.name(),
                "µs",
                time(() -> bean.products().list("1")),
                "shared",
                time(() -> bean.get("1"))));
        annotations(bean)
            .forEach(
                (call, micros) ->
                    results.add(
                        new Result(
                            call + ", " + region.name(),
                            "µs",
                            micros,
                            "Spring Data Redis",
                            requireNonNull(theirs.get(call)))));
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

  private Map<String, Double> annotations(AnnotatedReader bean) {
    List<String> keys = Catalog.keys(0, KEYS);
    Catalog.fill(Subject.ANNOTATED, bean, keys);
    AtomicInteger next = new AtomicInteger(KEYS);
    Map<String, Double> micros = new LinkedHashMap<>();
    micros.put(
        "@Cacheable from Redis", time(() -> bean.get(keys.get(next.getAndIncrement() % KEYS))));
    micros.put("@Cacheable miss", time(() -> bean.get("" + next.getAndIncrement())));
    micros.put("@CacheEvict", time(() -> bean.invalidate("" + next.getAndIncrement()).join()));
    micros.put("@CachePut", time(() -> bean.products().save("" + next.getAndIncrement())));
    return micros;
  }

  private List<Result> admin(Servers.Region region) {
    InvalidatorProcess server = region.invalidator();
    String where = ", " + region.name();
    double ping = time(() -> check(server.get("/ping")));
    double status = time(() -> check(server.get(API + "/status")));
    double explain = time(() -> check(server.get(API + "/explain?key=1&cache=" + CACHE)));
    double invalidate =
        time(
            () ->
                check(server.post(API + "/invalidations?wait=applied", "{\"tags\": \"unused\"}")));
    return List.of(
        new Result("GET status" + where, "µs", status, "GET /ping", ping),
        new Result("GET explain" + where, "µs", explain, "GET /ping", ping),
        new Result(
            "POST invalidations, until applied" + where, "µs", invalidate, "GET /ping", ping),
        bySize("GET keys of a tag of 10,000" + where, tag -> listKeys(server, tag)),
        bySize(
            "dry run of a tag of 10,000" + where,
            tag ->
                check(server.post(API + "/invalidations?dryRun", "{\"tags\": \"" + tag + "\"}"))),
        new Result("status command" + where, "µs", command(server, "status"), "GET status", status),
        new Result(
            "explain command" + where,
            "µs",
            command(server, "explain", CACHE, "1"),
            "GET explain",
            explain),
        new Result(
            "invalidate command" + where,
            "µs",
            command(server, "invalidate", "--tag", "unused"),
            "POST invalidations",
            invalidate));
  }

  private Result bySize(String name, Consumer<String> call) {
    double usual = time(() -> call.accept("usual"));
    double large = time(() -> call.accept("large"));
    return new Result(name, "µs", large, "a tag of 1,000", usual)
        .target("at most 10 times as long", large <= 10 * usual);
  }

  private static void listKeys(InvalidatorProcess server, String tag) {
    for (String after = ""; after != null; ) {
      JsonNode next = server.getJson(API + "/keys?limit=500&tag=" + tag + after).required("next");
      after = next.isNull() ? null : "&after=" + next.asText();
    }
  }

  private static double command(InvalidatorProcess server, String... arguments) {
    return Operations.medianMicros(() -> server.runCommand(arguments), 1, Duration.ZERO);
  }

  private double time(Runnable call) {
    Operations.medianMicros(call, 1, effort.millis(1_200, 100));
    return Operations.medianMicros(call, 1, effort.millis(400, 100));
  }

  private static void check(HttpResponse<String> response) {
    if (response.statusCode() != 200) {
      throw new WrongResultException(Standings.OURS, "answered " + response.body());
    }
  }
}
