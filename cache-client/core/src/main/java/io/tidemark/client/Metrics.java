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
import io.tidemark.KeyCodec;
import io.tidemark.Namespace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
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
  private static final Duration HOT_KEY_WINDOW = Duration.ofSeconds(5);
  private static final int MAX_KEY_LABEL = 100;

  private final MeterRegistry registry;
  private final Tags common;
  private final Queue<Meter> meters = new ConcurrentLinkedQueue<>();
  private final Map<String, CacheMeters> caches = new ConcurrentHashMap<>();

  Metrics(MeterRegistry registry, Namespace namespace) {
    this.registry = registry;
    this.common = Tags.of("namespace", namespace.name());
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
    instance.timers.repeat(
        HOT_KEY_WINDOW.toNanos(),
        () -> {
          caches.values().forEach(cache -> guarded(cache::reportHotKeys));
          return true;
        });
  }

  @SuppressWarnings("unchecked") // The cache passes only its own keys.
  CacheObserver observerOf(String cache, KeyCodec<?> keys) {
    return caches.computeIfAbsent(cache, name -> new CacheMeters(name, (KeyCodec<Object>) keys));
  }

  void close() {
    caches.values().forEach(cache -> cache.hotKeyRates.register(List.of()));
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
    private final KeyCodec<Object> keys;
    private final Map<Result, LongAdder> requests;
    private final Map<Incident, LongAdder> incidents;
    private final Timer successes;
    private final Timer failures;
    private final HotKeys hotKeys = new HotKeys();
    private final MultiGauge hotKeyRates;

    CacheMeters(String cache, KeyCodec<Object> keys) {
      this.tags = common.and("cache", cache);
      this.keys = keys;
      requests =
          counters("tidemark.requests", "Keys read, by what answered", "result", Result.class);
      incidents = counters("tidemark.incidents", "Rarer events in a cache", "kind", Incident.class);
      successes = timer("success");
      failures = timer("failure");
      hotKeyRates =
          MultiGauge.builder("tidemark.hot.key.rate")
              .description("Estimated requests a second for the most requested keys")
              .tags(tags)
              .register(registry);
    }

    @Override
    public void request(Object key, Result result) {
      requireNonNull(requests.get(result)).increment();
      hotKeys.offer(key);
    }

    @Override
    public void load(long nanos, boolean succeeded) {
      guarded(() -> (succeeded ? successes : failures).record(nanos, NANOSECONDS));
    }

    @Override
    public void incident(Incident incident) {
      requireNonNull(incidents.get(incident)).increment();
    }

    void reportHotKeys() {
      List<MultiGauge.Row<?>> rows = new ArrayList<>();
      for (Map.Entry<Object, Long> hot : hotKeys.drain()) {
        String key = keys.toText(hot.getKey());
        rows.add(
            MultiGauge.Row.of(
                Tags.of("key", key.substring(0, Math.min(key.length(), MAX_KEY_LABEL))),
                hot.getValue() / (double) HOT_KEY_WINDOW.toSeconds()));
      }
      hotKeyRates.register(rows, true);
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

    private Timer timer(String outcome) {
      Timer timer =
          Timer.builder("tidemark.loads")
              .description("Calls of a loader")
              .tags(tags.and("outcome", outcome))
              .publishPercentileHistogram()
              .register(registry);
      meters.add(timer);
      return timer;
    }
  }
}
