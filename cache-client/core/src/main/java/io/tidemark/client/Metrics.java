package io.tidemark.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.tidemark.Namespace;
import io.tidemark.protocol.InstanceReport.HotKey;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An instance's Micrometer meters. No other class touches Micrometer, which is optional. */
final class Metrics {
  private static final Logger LOG = LoggerFactory.getLogger(Metrics.class);

  private final MeterRegistry registry;
  private final Tags common;
  private final MultiGauge hotKeyRates;
  private final Queue<Meter> meters = new ConcurrentLinkedQueue<>();
  private final Map<String, CacheMeters> caches = new ConcurrentHashMap<>();

  Metrics(MeterRegistry registry, Namespace namespace) {
    this.registry = registry;
    this.common = Tags.of("namespace", namespace.name());
    this.hotKeyRates =
        MultiGauge.builder("tidemark.hot.key.rate")
            .description("Estimated requests a second for the most requested keys")
            .tags(common)
            .register(registry);
  }

  void bind(Instance instance) {
    gauge(
        "tidemark.blind",
        "1 while invalidations are more than maxStaleness behind",
        () -> instance.health().blind() ? 1 : 0);
    gauge(
        "tidemark.staleness.seconds",
        "Every invalidation older than this has been applied",
        () -> instance.health().staleness().toNanos() / 1e9);
    gauge(
        "tidemark.redis.available",
        "1 while every Redis node answers",
        () -> instance.health().redisAvailable() ? 1 : 0);
    meters.add(
        FunctionCounter.builder("tidemark.redis.failures", instance, it -> it.buckets.failures())
            .description("Redis commands that failed or timed out")
            .tags(common)
            .register(registry));
  }

  CacheObserver observerOf(String cache) {
    return caches.computeIfAbsent(cache, CacheMeters::new);
  }

  void showHotKeys(List<HotKey> hotKeys) {
    Map<Tags, Long> rates = new HashMap<>();
    hotKeys.forEach(
        hot -> rates.merge(Tags.of("cache", hot.cache(), "key", hot.key()), hot.rate(), Long::sum));
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    rates.forEach((tags, rate) -> rows.add(MultiGauge.Row.of(tags, rate)));
    hotKeyRates.register(rows, true);
  }

  void close() {
    showHotKeys(List.of());
    meters.forEach(registry::remove);
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    meters.add(Gauge.builder(name, value).description(description).tags(common).register(registry));
  }

  private static void guarded(Runnable observation) {
    try {
      observation.run();
    } catch (RuntimeException e) {
      LOG.debug("A meter failed", e);
    }
  }

  private final class CacheMeters implements CacheObserver {
    private final Tags tags;
    private final Map<Result, LongAdder> requests;
    private final Map<Incident, LongAdder> incidents;
    private final Map<Verdict, LongAdder> audits;
    private final Timer successes;
    private final Timer failures;
    private final Timer misses;

    CacheMeters(String cache) {
      this.tags = common.and("cache", cache);
      requests =
          counters("tidemark.requests", "Keys read, by what answered", "result", Result.class);
      incidents = counters("tidemark.incidents", "Rarer events in a cache", "kind", Incident.class);
      audits =
          counters("tidemark.audits", "Hits compared with the source", "result", Verdict.class);
      successes = timer("tidemark.loads", "Calls of a loader", tags.and("outcome", "success"));
      failures = timer("tidemark.loads", "Calls of a loader", tags.and("outcome", "failure"));
      misses = timer("tidemark.misses", "Reads that waited for a load", tags);
    }

    @Override
    public void request(Result result) {
      requireNonNull(requests.get(result)).increment();
    }

    @Override
    public void miss(long nanos) {
      guarded(() -> misses.record(nanos, NANOSECONDS));
    }

    @Override
    public void load(long nanos, boolean succeeded) {
      guarded(() -> (succeeded ? successes : failures).record(nanos, NANOSECONDS));
    }

    @Override
    public void incident(Incident incident) {
      requireNonNull(incidents.get(incident)).increment();
    }

    @Override
    public void audit(Verdict verdict) {
      requireNonNull(audits.get(verdict)).increment();
    }

    private <E extends Enum<E>> Map<E, LongAdder> counters(
        String name, String description, String tag, Class<E> kinds) {
      Map<E, LongAdder> counts = new EnumMap<>(kinds);
      for (E kind : kinds.getEnumConstants()) {
        LongAdder count = new LongAdder();
        counts.put(kind, count);
        meters.add(
            FunctionCounter.builder(name, count, LongAdder::sum)
                .description(description)
                .tags(tags.and(tag, kind.name().toLowerCase(Locale.ROOT)))
                .register(registry));
      }
      return counts;
    }

    private Timer timer(String name, String description, Tags all) {
      Timer timer =
          Timer.builder(name)
              .description(description)
              .tags(all)
              .publishPercentileHistogram()
              .register(registry);
      meters.add(timer);
      return timer;
    }
  }
}
