package io.tidemark.bench;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.report.Chart;
import io.tidemark.bench.report.Report;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.scenario.Effort;
import io.tidemark.bench.scenario.Scenario;
import io.tidemark.bench.scenario.WrongResultException;
import io.tidemark.stack.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs scenarios and prints their figures. A missed target is reported; only a wrong result fails
 * the run, since speed depends on the machine.
 */
public final class Bench {
  private static final String USAGE =
      "usage: ops/run bench [SCENARIO...] [--quick [--every-peer]] [--json FILE] [--chart FILE]";
  private static final Map<String, Arguments.Takes> OPTIONS =
      Map.of(
          "--quick", Arguments.Takes.NOTHING,
          "--every-peer", Arguments.Takes.NOTHING,
          "--chart", Arguments.Takes.FILE);

  private Bench() {}

  public static void main(String[] args) throws Exception {
    Arguments<String> arguments;
    try {
      arguments = Arguments.parse(List.of(args), Scenarios.names(), name -> name, OPTIONS);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.err.println(USAGE);
      System.exit(2);
      return;
    }
    System.setProperty(KafkaBroker.OPTIMISED, "true");
    boolean quick = arguments.flags().contains("--quick");
    Effort effort = new Effort(quick, !quick || arguments.flags().contains("--every-peer"));
    List<Result> results = new ArrayList<>();
    int status = 0;
    for (Scenario scenario : Scenarios.named(arguments.named(), effort)) {
      try {
        results.addAll(run(scenario));
      } catch (WrongResultException e) {
        System.err.println("Wrong result in " + scenario.name() + ": " + e.getMessage());
        status = 1;
      }
      // After each scenario, so that a later failure does not lose these figures.
      save(arguments, results, quick);
    }
    if (quick) {
      System.out.println("QUICK RUN: less work and fewer rounds. For tuning, not for quoting.\n");
    }
    System.out.print(Report.table(results) + "\n" + Report.contenders(results));
    System.exit(status);
  }

  private static void save(Arguments<String> arguments, List<Result> results, boolean quick)
      throws IOException {
    Path json = arguments.json();
    if (json != null) {
      Files.writeString(json, Report.json(results, quick));
    }
    Path chart = arguments.files().get("--chart");
    if (chart != null) {
      Files.writeString(chart, Chart.svg(results, quick));
    }
  }

  /** On servers of its own, so that no scenario pays for what an earlier one left behind. */
  private static List<Result> run(Scenario scenario) throws Exception {
    Path logs = Files.createTempDirectory("tidemark-bench-");
    System.err.printf("%s: starting servers, with their logs in %s%n", scenario.name(), logs);
    long started = System.nanoTime();
    System.gc();
    try (Servers servers = Servers.start(logs)) {
      List<Result> results =
          scenario.run(
              servers,
              step ->
                  System.err.printf(
                      "  %3d s  %s%n",
                      Duration.ofNanos(System.nanoTime() - started).toSeconds(), step));
      servers.invalidator().stop(); // Gently, so that a profiler in it can write its recording.
      return results;
    }
  }
}
