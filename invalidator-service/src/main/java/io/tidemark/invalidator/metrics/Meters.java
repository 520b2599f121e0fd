package io.tidemark.invalidator.metrics;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Meters with labels, for Prometheus. Dropwizard's have none, so it gets each counter's total. */
public final class Meters implements Counters {
  private static final Duration[] PROPAGATION_BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry prometheus;
  private final MetricRegistry totals;
  private final Tags labels;

  private Meters(PrometheusMeterRegistry prometheus, MetricRegistry totals, Tags labels) {
    this.prometheus = prometheus;
    this.totals = totals;
    this.labels = labels;
  }

  public static Meters of(String region, MetricRegistry totals) {
    PrometheusMeterRegistry prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new JvmMemoryMetrics().bindTo(prometheus);
    new UptimeMetrics().bindTo(prometheus);
    return new Meters(prometheus, totals, Tags.of("region", region));
  }

  /** The same registries, for meters that have one more label. */
  public Meters with(String label, Object value) {
    return new Meters(prometheus, totals, labels.and(label, value.toString()));
  }

  @Override
  public Counter of(Count count) {
    Counter total = totals.counter(count.metricName());
    var labelled =
        io.micrometer.core.instrument.Counter.builder(count.metricName())
            .description(count.description)
            .tags(labels)
            .register(prometheus);
    return new Counter() {
      @Override
      public void inc(long amount) {
        total.inc(amount);
        labelled.increment((double) amount);
      }
    };
  }

  /** {@code value} is asked at each scrape, so it must not wait for anything. */
  public void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).tags(labels).register(prometheus);
  }

  public Timer propagation() {
    return Timer.builder("tidemark.propagation")
        .description("Time from publishing a canary until a subscriber of the log hears of it")
        .serviceLevelObjectives(PROPAGATION_BUCKETS)
        .tags(labels)
        .register(prometheus);
  }

  /** In Prometheus's text format. */
  public String scrape() {
    return prometheus.scrape();
  }
}
