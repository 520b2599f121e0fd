package io.tidemark.chaos.reader;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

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
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tidemark, through its public API alone. Loaders name their tags after they have read. */
final class TidemarkClient implements Client {
  private static final Duration AWAIT_TIMEOUT = Duration.ofSeconds(10);
  private static final int SMALL_L1 = 256;
  private static final int LARGE_L1 = 10_000;

  private final Source source;
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Tidemark tidemark;
  private final Map<Rows, TaggedCache<Integer, Row>> caches = new EnumMap<>(Rows.class);
  private final TaggedCache<Integer, Row> pages;
  private final TaggedCache<String, String> unique;

  TidemarkClient(Plan plan, Source source) {
    this.source = source;
    tidemark =
        Tidemark.builder()
            .redis(plan.redis())
            .namespace(plan.namespace())
            .maxStaleness(Duration.ofMillis(plan.maxStalenessMillis()))
            .metrics(meters)
            .build();
    Map<String, TaggedCache<Integer, Row>> byName = new HashMap<>();
    for (Rows kind : Rows.values()) {
      caches.put(kind, byName.computeIfAbsent(kind.cache(), name -> build(name, plan)));
    }
    // A cache for each instance, so that timing an invalidation includes no wait for a lease.
    caches.put(Rows.PROBE, build(Rows.PROBE.cache() + "-" + plan.instance(), plan));
    pages = build("pages", plan);
    unique =
        tidemark
            .cache("unique", String.class, String.class)
            .ttl(Duration.ofMillis(plan.ttlMillis()))
            .build();
  }

  private TaggedCache<Integer, Row> build(String name, Plan plan) {
    boolean small = plan.smallL1() && !name.equals(Rows.DORMANT.cache());
    return tidemark
        .cache(name, Integer.class, Row.class)
        .ttl(Duration.ofMillis(plan.ttlMillis()))
        .localMaxEntries(small ? SMALL_L1 : LARGE_L1)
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
    Row found = read(row, load);
    LockSupport.parkNanos(source.dawdleNanos(row));
    load.tag(Rows.tagOf(row));
    return found;
  }

  private CompletableFuture<Row> loadAsync(int row, Load load) {
    Row found = read(row, load);
    return CompletableFuture.supplyAsync(
        () -> {
          load.tag(Rows.tagOf(row));
          return found;
        },
        CompletableFuture.delayedExecutor(source.dawdleNanos(row), NANOSECONDS, Runnable::run));
  }

  private Row read(int row, Load load) {
    if (ThreadLocalRandom.current().nextInt(4) > 0) {
      return source.readReplica(row);
    }
    load.fromPrimary();
    return source.readPrimary(row);
  }

  private TaggedCache<Integer, Row> cacheOf(int row) {
    return requireNonNull(caches.get(Rows.kindOf(row)));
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
