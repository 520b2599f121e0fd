package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;
import static java.util.Objects.requireNonNull;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Samples;
import io.tidemark.bench.scenario.L1HitBenchmark.Subject;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The time and the allocation of a hit in L1, while the instance follows a live log. */
public final class L1Hit implements Scenario {
  private static final int ROUNDS = 5;
  private static final TimeValue ITERATION = TimeValue.milliseconds(500);

  /** JMH counts every thread's allocation, the log follower's too. An object takes 16 bytes. */
  private static final double BACKGROUND_BYTES = 0.1;

  private record Entrant(Subject subject, String redis, Samples nanos, Samples bytes) {
    Entrant(Subject subject, String redis) {
      this(subject, redis, new Samples(), new Samples());
    }
  }

  @Override
  public String name() {
    return "l1-hit";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) throws RunnerException {
    Entrant ours = new Entrant(Subject.TIDEMARK, servers.tidemarkRedis());
    Entrant floor = new Entrant(Subject.CAFFEINE, "none");
    Entrant recipe = new Entrant(Subject.RECIPE, servers.peerRedis());
    for (Entrant entrant : Rounds.of(ROUNDS, List.of(ours, floor, recipe))) {
      RunResult run = fork(entrant);
      double nanos = run.getPrimaryResult().getStatistics().getPercentile(50);
      // Not the mean, since JMH charges the tear-down's allocation to the last iteration.
      double bytes =
          requireNonNull(run.getSecondaryResults().get("gc.alloc.rate.norm"))
              .getStatistics()
              .getPercentile(50);
      entrant.nanos.add(nanos);
      entrant.bytes.add(bytes);
      progress.accept("%s: %s ns, %s B".formatted(entrant.subject, number(nanos), number(bytes)));
    }
    double nanos = ours.nanos.median();
    double bytes = ours.bytes.median();
    String caffeine = "Caffeine with a TTL";
    return List.of(
        new Result(name(), "ns", nanos, caffeine, floor.nanos.median())
            .target("at most 1.2 times as long", nanos <= 1.2 * floor.nanos.median()),
        new Result("l1-hit-recipe", "ns", nanos, "recipe", recipe.nanos.median()),
        new Result("l1-hit-allocation", "B", bytes, caffeine, floor.bytes.median())
            .target("none (under " + BACKGROUND_BYTES + " B)", bytes < BACKGROUND_BYTES));
  }

  private static RunResult fork(Entrant entrant) throws RunnerException {
    return new Runner(
            new OptionsBuilder()
                .include(L1HitBenchmark.class.getName())
                .param("subject", entrant.subject.name())
                .param("redis", entrant.redis)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(4)
                .warmupTime(ITERATION)
                .measurementIterations(3)
                .measurementTime(ITERATION)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle();
  }
}
