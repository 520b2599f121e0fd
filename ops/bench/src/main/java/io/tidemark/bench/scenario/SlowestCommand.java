package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.Invalidation;
import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Source.Row;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.contender.TidemarkContender;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Standings;
import io.tidemark.publisher.InvalidationPublisher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The worst entry of {@code SLOWLOG} while Tidemark purges a huge tag, sweeps up after it, and
 * catches up with a backlog. Redis times a command by the wall clock, so the figure includes any
 * time for which other processes had its core.
 */
public final class SlowestCommand implements Scenario {
  private static final double LIMIT_MILLIS = 5;
  private static final String CACHE = "products";
  private static final String TAG = "all";
  private static final int NAMED = 1_000;

  private final int entries;

  public SlowestCommand(Effort effort) {
    entries = effort.pick(1_000_000, 150_000);
  }

  @Override
  public String name() {
    return "slowest-command";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) throws InterruptedException {
    try (TidemarkContender ours = new TidemarkContender(servers);
        InvalidationPublisher publisher = servers.newPublisher();
        RedisProbe redis = new RedisProbe(servers.tidemarkRedis())) {
      Reader reader = ours.startReader(CacheSpec.mostlyRemote(CACHE), SlowestCommand::row);
      List<Result> results = new ArrayList<>();

      progress.accept("purging " + number(entries) + " entries");
      fill(reader, redis, entries);
      ours.invalidateTag(TAG);
      ours.awaitPurge();
      results.add(worst("purge", redis, progress));

      // A whole cache is left to the sweep, which also finds the purged entries' other tags.
      fill(reader, redis, entries / 5);
      publisher.invalidateCache(CACHE).join();
      ours.invalidateTag("last");
      ours.awaitSweep();
      results.add(worst("sweep", redis, progress));

      fill(reader, redis, NAMED);
      servers.invalidator().freeze();
      try {
        publishBacklog(publisher);
      } finally {
        servers.invalidator().thaw();
      }
      ours.invalidateTag("last");
      ours.startReader(CacheSpec.mostlyRemote(CACHE), SlowestCommand::row); // Replays the log.
      ours.awaitPurge();
      results.add(worst("catch-up", redis, progress));

      double worst = results.stream().mapToDouble(Result::ours).max().orElseThrow();
      results.add(0, Result.limited(name(), "ms", worst, LIMIT_MILLIS));
      return results;
    }
  }

  /** Events of one key, the cached ones among them, and then one event of the largest size. */
  private void publishBacklog(InvalidationPublisher publisher) {
    Flood.publish(publisher, entries, id -> Invalidation.builder().key(CACHE, id).build());
    publisher.invalidateTags(Catalog.keys(0, Invalidation.MAX_TARGETS)).join();
  }

  private static Row row(String key) {
    return new Row(Row.valueOf(key), List.of(TAG, "category:" + Integer.parseInt(key) % 100));
  }

  private static void fill(Reader reader, RedisProbe redis, int count) {
    Catalog.fill(Subject.TIDEMARK, reader, Catalog.keys(0, count));
    if (redis.keyCount() < count) {
      throw new WrongResultException(Standings.OURS, "did not store every entry in Redis");
    }
    redis.resetSlowLog();
  }

  private Result worst(String phase, RedisProbe redis, Consumer<String> progress) {
    RedisProbe.Command slowest = redis.slowestCommand();
    List<RedisProbe.Command> logged = redis.slowCommands();
    progress.accept(
        "%s: slowest %s ms (%s); %d over the limit, of %d over 0.5 ms"
            .formatted(
                phase,
                number(slowest.millis()),
                slowest.name(),
                logged.stream().filter(command -> command.millis() > LIMIT_MILLIS).count(),
                logged.size()));
    if (!redis.keysContaining(CACHE + ":").isEmpty()) {
      throw new WrongResultException(Standings.OURS, "left entries in Redis after its " + phase);
    }
    return Result.limited(name() + "-" + phase, "ms", slowest.millis(), LIMIT_MILLIS);
  }
}
