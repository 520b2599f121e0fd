package io.tidemark.bench;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.report.Report;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.scenario.L1Hit;
import io.tidemark.bench.scenario.LedgerRecording;
import io.tidemark.bench.scenario.OutboxRelay;
import io.tidemark.bench.scenario.Scenario;
import io.tidemark.bench.scenario.Stampede;
import io.tidemark.bench.scenario.TagUnreadable;
import io.tidemark.bench.scenario.WrongResultException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs scenarios and prints their figures. A missed target is reported; only a wrong result fails
 * the run, since speed depends on the machine.
 */
public final class Bench {
  private static final List<Scenario> SCENARIOS =
      List.of(
          new L1Hit(),
          new Stampede(),
          new TagUnreadable(1_000_000),
          new OutboxRelay(),
          new LedgerRecording(5_000_000));

  private Bench() {}

  public static void main(String[] args) throws Exception {
    Arguments<Scenario> arguments;
    try {
      arguments = Arguments.parse(List.of(args), SCENARIOS, Scenario::name);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.err.println("usage: ops/run bench [SCENARIO...] [--json FILE]");
      System.exit(2);
      return;
    }
    List<Result> results = new ArrayList<>();
    try {
      for (Scenario scenario : arguments.scenariosOr(SCENARIOS)) {
        results.addAll(run(scenario));
        if (arguments.json() != null) {
          // After each scenario, so that a later failure does not lose these figures.
          Files.writeString(arguments.json(), Report.json(results));
        }
      }
    } catch (WrongResultException e) {
      System.err.println("Wrong result: " + e.getMessage());
      System.exit(1);
    }
    System.out.print(Report.table(results));
  }

  /** On servers of its own, so that no scenario pays for what an earlier one left behind. */
  private static List<Result> run(Scenario scenario) throws Exception {
    Path logs = Files.createTempDirectory("tidemark-bench-");
    System.err.printf("%s: starting servers, with their logs in %s%n", scenario.name(), logs);
    System.gc();
    try (Servers servers = Servers.start(logs)) {
      return scenario.run(servers, step -> System.err.println("  " + step));
    }
  }
}
