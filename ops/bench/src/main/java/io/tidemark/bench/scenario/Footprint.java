package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.TidemarkReader;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Standings;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What an instance costs before it does any work: its heap, and its load on Redis. */
public final class Footprint implements Scenario {
  private static final int INSTANCES = 10;

  private record Traffic(double commands, double requests) {}

  private final Duration watch;

  public Footprint(Effort effort) {
    watch = effort.millis(10_000, 4_000);
  }

  @Override
  public String name() {
    return "footprint";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) {
    String redis = servers.tidemarkRedis();
    long bare = servers.liveHeapOf(IdleService.class);
    long withClient = servers.liveHeapOf(IdleService.class, "-D" + IdleService.REDIS + "=" + redis);
    try (RedisProbe probe = new RedisProbe(redis);
        Owned owned = new Owned()) {
      Traffic without = watch(probe);
      progress.accept("the invalidator alone: " + number(without.commands) + " commands a second");
      List<TidemarkReader> instances =
          Stream.generate(() -> owned.add(IdleService.startClient(redis)))
              .limit(INSTANCES)
              .toList();
      Traffic with = watch(probe);
      if (instances.stream().anyMatch(instance -> instance.tidemark().health().blind())) {
        throw new WrongResultException(Standings.OURS, "was not following the log");
      }
      return List.of(
          Result.limited("footprint-heap", "MB", (double) (withClient - bare) / 1e6, 16),
          Result.limited(
              "footprint-idle-commands",
              "a second",
              (with.commands - without.commands) / INSTANCES,
              10),
          Result.limited(
              "footprint-idle-requests",
              "a second",
              (with.requests - without.requests) / INSTANCES,
              10));
    }
  }

  /** Redis's count of commands includes those that scripts call. Its count of reads does not. */
  private Traffic watch(RedisProbe probe) {
    long commands = probe.info("total_commands_processed");
    long reads = probe.info("total_reads_processed");
    long started = System.nanoTime();
    Time.sleep(watch);
    double seconds = Time.secondsSince(started);
    return new Traffic(
        (double) (probe.info("total_commands_processed") - commands) / seconds,
        (double) (probe.info("total_reads_processed") - reads) / seconds);
  }
}
