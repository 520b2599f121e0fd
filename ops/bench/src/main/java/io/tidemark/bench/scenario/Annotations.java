package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.AnnotatedReader;
import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Source;
import io.tidemark.bench.contender.TidemarkWriter;
import io.tidemark.bench.report.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The median time of Spring's annotations beside Spring Data Redis, on standalone and Cluster. */
public record Annotations(Effort effort) implements Scenario {
  private static final CacheSpec SPEC = CacheSpec.lasting("products", 10);

  /** L1 can keep 2% of them. */
  private static final int KEYS = 500;

  private static final String HIT = " hit";

  /** What a key's row is like. Keys start with its place in {@link #SHAPES}. */
  private record Shape(int bytes, int tags) {
    @Override
    public String toString() {
      return "%s B, %d tags".formatted(number(bytes), tags);
    }
  }

  private static final List<Shape> SHAPES =
      List.of(new Shape(200, 3), new Shape(20, 0), new Shape(200, 100), new Shape(1_000_000, 3));

  private static final List<Source.Row> ROWS =
      SHAPES.stream()
          .map(shape -> new Source.Row("x".repeat(shape.bytes), Catalog.keys(0, shape.tags)))
          .toList();

  @Override
  public String name() {
    return "annotations";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) {
    List<Result> results = new ArrayList<>();
    try (Owned owned = new Owned()) {

      Servers.Region cluster = servers.startClusterRegion();
      Churn.warmUp(
          owned.add(new TidemarkWriter(servers.newPublisher(), "unread")), effort.pick(15, 2));
      AnnotatedReader theirs =
          owned.add(AnnotatedReader.redis(servers.peerRedis(), SPEC, newSource()));
      for (Servers.Region region : List.of(servers.region(), cluster)) {
        progress.accept(region.name());
        AnnotatedReader ours =
            owned.add(AnnotatedReader.tidemark(region.redis(), servers.kafka(), SPEC, newSource()));
        String where = ", " + region.name();
        results.addAll(ourOwn(ours, where));
        calls(where)
            .forEach(
                (name, call) ->
                    results.add(
                        Calls.compare(
                            name + where,
                            call.apply(ours),
                            "Spring Data Redis",
                            call.apply(theirs),
                            effort)));
      }
    }
    return results;
  }

  private static Source newSource() {
    Set<String> loaded = ConcurrentHashMap.newKeySet();
    return key -> {
      Workload.check(!key.contains(HIT) || loaded.add(key), "loaded a cached key again");
      return ROWS.get(Integer.parseInt(key, 0, 1, 10));
    };
  }

  private List<Result> ourOwn(AnnotatedReader bean, String where) {
    Runnable shared = () -> bean.get("0");
    Runnable five = () -> bean.products().basket(5);
    return List.of(
        Calls.compare(
            "@Cacheable from L1, a copy of 5 lines" + where, five, "shared", shared, effort),
        Calls.compare(
                "@Cacheable from L1, a copy of 50 lines" + where,
                () -> bean.products().basket(50),
                "5 lines",
                five,
                effort)
            .atMostTimesAsLong(10),
        Calls.compare(
            "@InvalidateTags" + where,
            () -> bean.products().reprice("unread"),
            "@CacheEvict",
            () -> bean.products().change("unread"),
            effort));
  }

  /** {@code run} keeps the keys apart from those of an earlier run on the same Redis. */
  private static Map<String, Function<AnnotatedReader, Runnable>> calls(String run) {
    Map<String, Function<AnnotatedReader, Runnable>> calls = new LinkedHashMap<>();
    calls.put("@CacheEvict", bean -> withNewKeys("0 evict" + run, bean.products()::change));
    calls.put("@CachePut", bean -> withNewKeys("0 put" + run, bean.products()::save));
    for (Shape shape : SHAPES) {
      String prefix = SHAPES.indexOf(shape) + run;
      calls.put("@Cacheable from Redis, " + shape, bean -> roundCachedKeys(prefix + HIT, bean));
      calls.put("@Cacheable miss, " + shape, bean -> withNewKeys(prefix + " miss", bean::get));
    }
    return calls;
  }

  private static Runnable withNewKeys(String prefix, Consumer<String> call) {
    AtomicInteger next = new AtomicInteger();
    return () -> call.accept(prefix + next.getAndIncrement());
  }

  private static Runnable roundCachedKeys(String prefix, AnnotatedReader bean) {
    List<String> keys = IntStream.range(0, KEYS).mapToObj(i -> prefix + i).toList();
    keys.forEach(bean::get);
    AtomicInteger next = new AtomicInteger();
    return () -> bean.get(keys.get(next.getAndIncrement() % KEYS));
  }
}
