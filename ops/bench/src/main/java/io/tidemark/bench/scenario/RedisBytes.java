package io.tidemark.bench.scenario;

import static io.tidemark.bench.contender.Subject.JETCACHE;
import static io.tidemark.bench.contender.Subject.LETTUCE;
import static io.tidemark.bench.contender.Subject.RECIPE;
import static io.tidemark.bench.contender.Subject.REDISSON;
import static io.tidemark.bench.contender.Subject.SPRING;
import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Standings;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * The growth of Redis's {@code used_memory} for each entry with three tags, one of them unique.
 * Only Tidemark and the recipe store the tags. It does not vary, so there is one round.
 */
public final class RedisBytes implements Scenario {
  private static final int ENTRIES = 50_000;

  /** Long enough for Redis to free a closed connection's buffers and finish a rehash. */
  private static final Duration SETTLE = Duration.ofSeconds(1);

  private final Effort effort;

  public RedisBytes(Effort effort) {
    this.effort = effort;
  }

  @Override
  public String name() {
    return "redis-bytes";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) {
    Standings standings = new Standings();
    List<String> keys = Catalog.keys(0, ENTRIES);
    for (Subject subject : effort.field(RECIPE, JETCACHE, REDISSON, SPRING, LETTUCE)) {
      String redis = subject.redis(servers);
      CacheSpec spec = CacheSpec.mostlyRemote(subject.cacheName());
      try (RedisProbe probe = new RedisProbe(redis)) {
        if (subject != Subject.TIDEMARK) {
          probe.flush();
        }
        long before = probe.info("used_memory");
        try (Reader reader = subject.startReader(redis, spec, new Catalog())) {
          Catalog.fill(subject, reader, keys);
        }
        Time.sleep(SETTLE);
        probe.resetSlowLog();
        double bytes = (double) (probe.info("used_memory") - before) / ENTRIES;
        Catalog.checkInRedis(subject, redis, spec, keys);
        standings.add(subject, bytes);
        progress.accept(subject + ": " + number(bytes) + " B");
      }
    }
    return List.of(standings.cost(name(), "B", List.of(RECIPE)).ratioAtLeast(1));
  }
}
