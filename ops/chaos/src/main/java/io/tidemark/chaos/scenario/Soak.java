package io.tidemark.chaos.scenario;

import io.tidemark.chaos.world.Figure;
import io.tidemark.chaos.world.Lab;
import io.tidemark.chaos.world.Setup;
import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.stack.RedisNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Keys and tags that never repeat, and the memory that they leave behind. */
final class Soak {
  private static final Duration LENGTH = Duration.ofMinutes(10);
  private static final Duration TTL = Duration.ofSeconds(3);
  private static final int SAMPLES = 12;
  private static final int EVENTS_PER_TICK = 10;
  private static final long TICK_MILLIS = 20;
  private static final long GROWTH_TARGET_PERCENT = 10;

  /** The log's few keys, and each bucket's state. */
  private static final Pattern FIXED_RECORD = Pattern.compile("tm1:\\{soak}:[a-z]+|.*}:state");

  private record Gauge(String name, LongSupplier bytes, List<Long> samples) {
    Gauge(String name, LongSupplier bytes) {
      this(name, bytes, new ArrayList<>());
    }
  }

  private Soak() {}

  /** By default the log grows for ten minutes and the sweep rests for one, which hides a leak. */
  static Setup setup() {
    return new Setup()
        .idle()
        .ttl(TTL)
        .invalidatorOptions("-Ddw.redis.maxLogSize=1MiB", "-Ddw.purge.sweepInterval=2s");
  }

  static void run(World world) {
    Timeline timeline = world.timeline();
    RedisNode redis = world.eu().node();
    List<Lab.Reader> readers = world.eu().readers();
    List<Gauge> gauges =
        List.of(
            new Gauge("Redis memory", () -> redis.info("used_memory")),
            new Gauge("Invalidator heap", world.eu().invalidators().get(0)::liveHeapBytes),
            new Gauge("Reader heap", readers.get(0).process()::liveHeapBytes));
    readers.forEach(reader -> reader.control().startReadingUniqueKeys());
    long events = churn(world, gauges);
    readers.forEach(reader -> reader.control().stopReading());
    long stored = redis.info("cmdstat_sadd");
    timeline.confirm(
        stored > 0,
        "%d index members were added, and %d events published".formatted(stored, events));
    timeline.await(
        "only fixed records remain",
        () -> keysOf(redis).stream().allMatch(FIXED_RECORD.asMatchPredicate()));
    List<String> left = keysOf(redis);
    timeline.note(String.join(", ", left));
    world.measurements().add(Figure.of("Left once TTLs have passed", left.size(), "fixed records"));
    gauges.forEach(gauge -> report(world, gauge));
  }

  private static List<String> keysOf(RedisNode redis) {
    return redis.call("KEYS", "*").lines().toList();
  }

  /** Invalidates tags that a reader has used or will use, and samples the gauges on the way. */
  private static long churn(World world, List<Gauge> gauges) {
    String reader = world.eu().readers().get(0).name();
    long start = System.nanoTime();
    int events = 0;
    try (InvalidationPublisher publisher = world.newPublisher()) {
      for (int sample = 1; sample <= SAMPLES; sample++) {
        long due = start + world.lengthOr(LENGTH).toNanos() / SAMPLES * sample;
        do {
          CompletableFuture.allOf(
                  IntStream.range(events, events + EVENTS_PER_TICK)
                      .mapToObj(event -> publisher.invalidateTags(reader + ":" + event))
                      .toArray(CompletableFuture[]::new))
              .join();
          events += EVENTS_PER_TICK;
          world.timeline().pass(TICK_MILLIS);
        } while (System.nanoTime() < due);
        List<String> line = new ArrayList<>();
        for (Gauge gauge : gauges) {
          long bytes = gauge.bytes().getAsLong();
          gauge.samples().add(bytes);
          line.add(String.format(Locale.ROOT, "%s %.1f MB", gauge.name(), bytes / 1e6));
        }
        world.timeline().note(String.join(", ", line));
      }
    }
    return events;
  }

  /** The first third is for filling up. Level means that the last is no higher than the second. */
  private static void report(World world, Gauge gauge) {
    double second = mean(gauge.samples().subList(SAMPLES / 3, 2 * SAMPLES / 3));
    double last = mean(gauge.samples().subList(2 * SAMPLES / 3, SAMPLES));
    world.measurements().add(Figure.of(gauge.name() + ", last third", last / 1e6, "MB"));
    world
        .measurements()
        .add(
            Figure.of(
                    gauge.name() + ", growth over the third before", 100 * (last / second - 1), "%")
                .under(GROWTH_TARGET_PERCENT));
  }

  private static double mean(List<Long> samples) {
    return samples.stream().mapToLong(bytes -> bytes).average().orElseThrow();
  }
}
