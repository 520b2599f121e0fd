package io.tidemark.invalidator.status;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.codahale.metrics.Counter;
import io.micrometer.core.instrument.Timer;
import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.Target;
import io.tidemark.event.EventCodec;
import io.tidemark.invalidator.metrics.Count;
import io.tidemark.invalidator.metrics.Meters;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.EventSink;
import io.tidemark.invalidator.work.Job;
import io.tidemark.protocol.ReservedTags;
import io.tidemark.protocol.TargetId;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Publishes a real event to one Kafka cluster again and again, and times it until a subscriber of
 * each of the region's logs hears of it. Both ends are in this process, so no clocks are compared.
 */
public final class Canary implements Job {

  /** One that takes longer is recorded with this time. */
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  /** Tags are used again, since every distinct one takes room in every instance's table. */
  private final long tags;

  private final String prefix =
      ReservedTags.CANARY + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ':';
  private final String cluster;
  private final EventSink sink;
  private final Duration interval;
  private final Counter failed;
  private final Map<LogMonitor, Timer> logs = new LinkedHashMap<>();
  private long sent;

  public Canary(
      Brokers brokers,
      Namespace namespace,
      List<LogMonitor> logs,
      CanarySettings settings,
      Meters meters) {
    this.cluster = brokers.settings().name();
    this.sink = new EventSink(brokers, namespace);
    this.interval = settings.interval();
    this.tags = 2 * TIMEOUT.dividedBy(interval) + 2;
    this.failed = meters.of(Count.CANARY_FAILED);
    logs.forEach(log -> this.logs.put(log, meters.with("redis", log.name()).propagation()));
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(interval.toMillis());
    Target tag = new Target.Tag(prefix + sent++ % tags);
    long started = System.nanoTime();
    List<CompletableFuture<Boolean>> waits =
        logs.keySet().stream()
            .filter(log -> log.listener.hasHeard())
            .map(log -> time(log, tag, started))
            .toList();
    try {
      if (!waits.isEmpty()) {
        sink.publish(
            List.of(
                EventCodec.encode(
                    Invalidation.builder()
                        .target(tag)
                        .source(ReservedTags.CANARY_SOURCE)
                        .build())));
      }
    } catch (RuntimeException e) {
      failed.inc();
      waits.forEach(wait -> wait.cancel(false));
      logs.keySet().forEach(log -> log.propagation.remove(cluster));
      throw e;
    }
  }

  private CompletableFuture<Boolean> time(LogMonitor log, Target tag, long started) {
    CompletableFuture<Boolean> heard = log.listener.expect(TargetId.of(tag));
    var unused =
        heard
            .completeOnTimeout(false, TIMEOUT.toNanos(), NANOSECONDS)
            .thenRun(
                () -> {
                  long nanos = System.nanoTime() - started;
                  requireNonNull(logs.get(log)).record(nanos, NANOSECONDS);
                  log.propagation.put(cluster, NANOSECONDS.toMicros(nanos) / 1e3);
                });
    return heard;
  }

  @Override
  public void finish() {
    sink.close();
  }
}
