package io.tidemark.bench.scenario;

import static io.tidemark.bench.contender.Subject.CAFFEINE;
import static io.tidemark.bench.contender.Subject.JETCACHE;
import static io.tidemark.bench.contender.Subject.RECIPE;
import static io.tidemark.bench.contender.Subject.REDISSON;
import static io.tidemark.bench.contender.Subject.TIDEMARK;
import static io.tidemark.bench.report.Report.number;
import static java.util.Objects.requireNonNull;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.contender.Writer;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Standings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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

/**
 * The time and the allocation of a hit in L1, while the instance follows a live log that is quiet
 * or under {@link Churn}.
 *
 * <p>Each contender's churn comes through its own writer. Caffeine has none, so a thread beside it
 * invalidates directly, while Tidemark's servers put the same load on the cores as in our turn.
 * Where cores are few, waiting for one can be most of both figures, so the reading thread's own
 * processor time is reported too.
 */
public final class L1Hit implements Scenario {
  private static final TimeValue ITERATION = TimeValue.milliseconds(400);
  private static final List<Subject> FLOOR = List.of(CAFFEINE);

  /** JMH counts every thread's allocation, the log follower's too. An object takes 16 bytes. */
  private static final double BACKGROUND_BYTES = 0.1;

  private final Effort effort;
  private final boolean churn;

  private L1Hit(Effort effort, boolean churn) {
    this.effort = effort;
    this.churn = churn;
  }

  public static L1Hit quiet(Effort effort) {
    return new L1Hit(effort, false);
  }

  public static L1Hit underChurn(Effort effort) {
    return new L1Hit(effort, true);
  }

  @Override
  public String name() {
    return churn ? "l1-hit-churn" : "l1-hit";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress)
      throws RunnerException, IOException {
    Standings nanos = new Standings();
    Standings bytes = new Standings();
    Standings processor = new Standings();
    Standings lost = new Standings();
    List<Subject> turns = new ArrayList<>();
    if (effort.everyPeer()) {
      turns.addAll(List.of(RECIPE, JETCACHE, REDISSON)); // Once: no target rests on them.
    }
    turns.addAll(Rounds.of(effort.pick(3, 1), List.of(TIDEMARK, CAFFEINE)));
    Path notes = Files.createTempFile("tidemark-bench-", ".txt");
    try (Owned owned = new Owned()) {
      Map<Subject, Writer> writers = new EnumMap<>(Subject.class);
      for (Subject subject : turns) {
        RunResult run;
        if (churn) {
          Subject writing = subject == CAFFEINE ? TIDEMARK : subject;
          Writer writer =
              writers.computeIfAbsent(writing, it -> owned.add(warmWriter(it, servers)));
          WarmUp.awaitIdleCores();
          Churn load = new Churn(writing, writer);
          try {
            run = fork(subject, servers, churn, notes);
          } finally {
            load.stop();
          }
        } else {
          run = fork(subject, servers, churn, notes);
        }
        double time = run.getPrimaryResult().getStatistics().getPercentile(50);
        // Not the mean, since JMH charges the tear-down's allocation to the last iteration.
        double allocated =
            requireNonNull(run.getSecondaryResults().get("gc.alloc.rate.norm"))
                .getStatistics()
                .getPercentile(50);
        nanos.add(subject, time);
        bytes.add(subject, allocated);
        List<String> noted = Files.readAllLines(notes);
        lost.add(subject, Double.parseDouble(noted.get(0)));
        processor.add(subject, Double.parseDouble(noted.get(1)));
        progress.accept("%s: %s ns, %s B".formatted(subject, number(time), number(allocated)));
      }
    } finally {
      Files.delete(notes);
    }
    Result time = nanos.cost(name(), "ns", FLOOR);
    if (churn) {
      return List.of(
          time.ratioAtLeast(0.8),
          processor.cost("l1-hit-churn-cpu", "ns", FLOOR),
          lost.cost("l1-hit-churn-lost", "keys", FLOOR));
    }
    Result allocation = bytes.cost("l1-hit-allocation", "B", FLOOR);
    return List.of(
        time.ratioAtLeast(1),
        allocation.target(
            "none (under " + BACKGROUND_BYTES + " B)", allocation.ours() < BACKGROUND_BYTES));
  }

  /** So that no compiler on the invalidations' path competes with the reads for a core. */
  private Writer warmWriter(Subject subject, Servers servers) {
    Writer writer = subject.startWriter(servers, L1HitBenchmark.spec(subject));
    Churn.warmUp(writer, subject == TIDEMARK ? effort.pick(25, 12) : 10);
    return writer;
  }

  static RunResult fork(Subject subject, Servers servers, boolean churn, Path notes)
      throws RunnerException {
    return new Runner(
            new OptionsBuilder()
                .include(L1HitBenchmark.class.getName())
                .param("subject", subject.name())
                .param("redis", subject.redis(servers))
                .param("churn", Boolean.toString(churn))
                .param("notes", notes.toString())
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .jvmArgs() // A fork reads JAVA_TOOL_OPTIONS itself, and would get them twice.
                .warmupIterations(churn ? 25 : subject == Subject.ANNOTATED_REDIS ? 12 : 6)
                .warmupTime(ITERATION)
                .measurementIterations(L1HitBenchmark.ITERATIONS)
                .measurementTime(ITERATION)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle();
  }
}
