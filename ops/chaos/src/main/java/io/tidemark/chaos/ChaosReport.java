package io.tidemark.chaos;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.bench.report.Report;
import io.tidemark.chaos.world.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToLongFunction;

/** Outcomes as tables for people, and as JSON for programs. */
record ChaosReport(long seed, List<Outcome> outcomes) {
  private static final List<String> SCENARIO_HEADINGS =
      List.of(
          "Scenario",
          "Writes",
          "Reads checked",
          "L1 hits",
          "L2 hits",
          "Loads",
          "Slowest read",
          "Violations",
          "Result");
  private static final List<String> FIGURE_HEADINGS =
      List.of("Scenario", "Measure", "Measured", "Target", "Verdict");

  String json() {
    return new ObjectMapper().valueToTree(this).toPrettyString() + "\n";
  }

  String tables() {
    List<List<String>> figures = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      outcome.figures().forEach(figure -> figures.add(cells(outcome.scenario(), figure)));
    }
    return Report.table(SCENARIO_HEADINGS, outcomes.stream().map(ChaosReport::cells).toList())
        + (figures.isEmpty() ? "" : "\n" + Report.table(FIGURE_HEADINGS, figures))
        + "\nSeed %s: %s violations and %s exceptions in %s checked reads (%s L1 hits, %s L2 hits, %s loads).\n"
            .formatted(
                seed,
                total(outcome -> outcome.violations().values().stream().mapToLong(n -> n).sum()),
                total(Outcome::exceptions),
                total(Outcome::reads),
                total(outcome -> outcome.served().l1()),
                total(outcome -> outcome.served().l2()),
                total(outcome -> outcome.served().loads()));
  }

  private String total(ToLongFunction<Outcome> part) {
    return count(outcomes.stream().filter(outcome -> !outcome.faulty()).mapToLong(part).sum());
  }

  private static List<String> cells(Outcome outcome) {
    String pass = outcome.faulty() ? "flagged, as it must be" : "passed";
    return List.of(
        outcome.scenario(),
        count(outcome.writes()),
        count(outcome.reads()),
        count(outcome.served().l1()),
        count(outcome.served().l2()),
        count(outcome.served().loads()),
        outcome.slowestReadMillis() == 0 ? "" : count(outcome.slowestReadMillis()) + " ms",
        outcome.violations().isEmpty() ? "0" : outcome.violations().toString(),
        outcome.failure() == null ? pass : "FAILED: " + outcome.failure());
  }

  private static List<String> cells(String scenario, Figure figure) {
    return List.of(
        scenario,
        figure.name(),
        Report.number(figure.value()) + " " + figure.unit(),
        Objects.toString(figure.target(), ""),
        figure.target() == null ? "" : figure.met() ? "met" : "MISSED");
  }

  private static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
