package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.report.Standings;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Warms contenders up, and then has them take turns at calling as fast as they can. */
final class Throughput {
  private static final Duration SLICE = Duration.ofMillis(500);
  private static final int QUIET_COMPILER_MILLIS = 25;
  private static final int QUIET_SLICES = 4;

  /** One contender's callers, and a check that a turn did the work that it was meant to. */
  record Entrant(Subject subject, List<? extends Runnable> callers, Runnable check) {}

  private Throughput() {}

  static Standings measure(List<Entrant> entrants, Effort effort, Consumer<String> progress) {
    // Twice, since each undoes compiled code that it shares with the others, such as Netty's.
    entrants.forEach(entrant -> warmUp(entrant, 14));
    for (Entrant entrant : entrants) {
      boolean settled = warmUp(entrant, 10);
      progress.accept(
          entrant.subject + (settled ? ": warm" : ": warm-up ended while still compiling"));
    }
    Standings standings = new Standings();
    for (Entrant entrant : Rounds.of(effort.pick(5, 3), entrants)) {
      double rate = ClosedLoop.run(entrant.callers, effort.millis(600, 700));
      entrant.check.run();
      standings.add(entrant.subject, rate);
      progress.accept(entrant.subject + ": " + number(rate) + " a second");
    }
    return standings;
  }

  /**
   * Calls until the JIT compiler falls quiet. Every other slice has two callers, since 32 would
   * starve the compiler of the cores.
   */
  private static boolean warmUp(Entrant entrant, int mostSlices) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    long started = System.nanoTime();
    int quiet = 0;
    while (quiet < QUIET_SLICES
        && System.nanoTime() - started < SLICE.multipliedBy(mostSlices).toNanos()) {
      long before = compiler.getTotalCompilationTime();
      ClosedLoop.run(entrant.callers, SLICE);
      boolean idle = compiler.getTotalCompilationTime() - before < QUIET_COMPILER_MILLIS;
      quiet = idle ? quiet + 1 : 0;
      if (!idle && entrant.callers.size() > 1) {
        ClosedLoop.run(entrant.callers.subList(0, 2), SLICE);
      }
    }
    return quiet == QUIET_SLICES;
  }
}
