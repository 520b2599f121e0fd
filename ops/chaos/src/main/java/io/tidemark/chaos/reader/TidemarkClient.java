package io.tidemark.chaos.reader;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidemark.Receipt;
import io.tidemark.chaos.history.Journal.Served;
import io.tidemark.chaos.workload.Rows;
import io.tidemark.client.Health;
import io.tidemark.client.Load;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The plain client, through its public API alone. Loaders name their tags after they have read. */
final class TidemarkClient implements Client {
  private static final Duration AWAIT_TIMEOUT = Duration.ofSeconds(10);

  private final Plan plan;
  private final Source source;
  private final MeterRegistry meters;
  private final Tidemark tidemark;
  private final Map<String, TaggedCache<Integer, Row>> caches = new HashMap<>();
  private final TaggedCache<Integer, Row> pages;
  private final TaggedCache<String, String> unique;

  /** On a client that is running. It leaves alone the caches that the plan gives to the starter. */
  TidemarkClient(Plan plan, Source source, Tidemark tidemark, MeterRegistry meters) {
    this.plan = plan;
    this.source = source;
    this.tidemark = tidemark;
    this.meters = meters;
    String probes = Rows.cacheOf(Rows.PROBE.first());
    for (String name : Rows.caches()) {
      if (!(plan.starter() && name.endsWith(Rows.ANNOTATED))) {
        // Probes have a cache for each instance, so that their timing includes no wait for a lease.
        caches.put(name, build(name.equals(probes) ? name + "-" + plan.instance() : name));
      }
    }
    pages = build("pages");
    unique =
        tidemark
            .cache("unique", String.class, String.class)
            .ttl(Duration.ofMillis(plan.ttlMillis()))
            .build();
  }

  static TidemarkClient open(Plan plan, Source source) {
    MeterRegistry meters = new SimpleMeterRegistry();
    Tidemark tidemark =
        Tidemark.builder()
            .redis(plan.redis())
            .namespace(plan.namespace())
            .maxStaleness(Duration.ofMillis(plan.maxStalenessMillis()))
            .metrics(meters)
            .build();
    return new TidemarkClient(plan, source, tidemark, meters);
  }

  private TaggedCache<Integer, Row> build(String name) {
    return tidemark
        .cache(name, Integer.class, Row.class)
        .ttl(Duration.ofMillis(plan.ttlMillis()))
        .localMaxEntries(plan.localMaxEntries(name))
        .build();
  }

  @Override
  public Row get(int row) {
    return requireNonNull(cacheOf(row).get(row, this::load));
  }

  @Override
  public Row getAsync(int row) {
    return requireNonNull(cacheOf(row).getAsync(row, this::loadAsync).join());
  }

  @Override
  public Row getNested(int row) {
    return requireNonNull(pages.get(row, (id, load) -> get(id)));
  }

  @Override
  public Map<Integer, Row> getAll(List<Integer> rows) {
    return cacheOf(rows.get(0))
        .getAll(
            rows,
            (missing, load) -> {
              Map<Integer, Row> found = new HashMap<>();
              missing.forEach(row -> found.put(row, load(row, load.of(row))));
              return found;
            });
  }

  @Override
  public @Nullable Row getIfPresent(int row) {
    return cacheOf(row).getIfPresent(row);
  }

  @Override
  public void getUnique(String key) {
    String value =
        unique.get(
            key,
            (name, load) -> {
              load.tag(name, "unique");
              return name;
            });
    if (!key.equals(value)) {
      throw new IllegalStateException("asked for " + key + " and got " + value);
    }
  }

  private Row load(int row, Load load) {
    return tagged(source.readAndDawdle(row, load), load);
  }

  private CompletableFuture<Row> loadAsync(int row, Load load) {
    return source.readAsync(row, load).thenApply(found -> tagged(found, load));
  }

  private static Row tagged(Row found, Load load) {
    load.tag(Rows.tagOf(found.id()));
    return found;
  }

  private TaggedCache<Integer, Row> cacheOf(int row) {
    return requireNonNull(caches.get(Rows.cacheOf(row)));
  }

  @Override
  public CompletableFuture<Void> await(Receipt receipt) {
    return tidemark.awaitAsync(receipt, AWAIT_TIMEOUT);
  }

  @Override
  public Health health() {
    return tidemark.health();
  }

  @Override
  public Served served() {
    return new Served(requests("l1"), requests("l2"), requests("load"));
  }

  private long requests(String result) {
    return (long)
        meters.get("tidemark.requests").tag("result", result).functionCounters().stream()
            .mapToDouble(FunctionCounter::count)
            .sum();
  }

  @Override
  public void close() {
    tidemark.close();
  }
}
