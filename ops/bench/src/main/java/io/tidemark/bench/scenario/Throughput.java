package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.report.Standings;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Warms contenders up, and then has them take turns at calling as fast as they can. */
final class Throughput {
  private static final Duration SLICE = Duration.ofMillis(500);
  private static final int MOST_SLICES = 16;

  /** One contender's callers, and a check that a turn did the work that it was meant to. */
  record Entrant(Subject subject, List<? extends Runnable> callers, Runnable check) {}

  private Throughput() {}

  static Standings measure(List<Entrant> entrants, Effort effort, Consumer<String> progress)
      throws InterruptedException {
    // Twice, since each undoes compiled code that it shares with the others, such as Netty's.
    for (Entrant entrant : entrants) {
      warmUp(entrant);
    }
    for (Entrant entrant : entrants) {
      boolean settled = warmUp(entrant);
      progress.accept(
          entrant.subject + (settled ? ": warm" : ": warm-up ended while still compiling"));
    }
    Standings standings = new Standings();
    for (Entrant entrant : Rounds.of(effort.pick(5, 3), entrants)) {
      double rate = ClosedLoop.run(entrant.callers, effort.millis(600, 700));
      entrant.check.run();
      WarmUp.awaitIdleCores();
      standings.add(entrant.subject, rate);
      progress.accept(entrant.subject + ": " + number(rate) + " a second");
    }
    return standings;
  }

  private static boolean warmUp(Entrant entrant) throws InterruptedException {
    return WarmUp.repeat(MOST_SLICES, () -> ClosedLoop.run(entrant.callers, SLICE));
  }
}
