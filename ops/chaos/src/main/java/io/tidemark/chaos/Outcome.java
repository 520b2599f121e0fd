package io.tidemark.chaos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.tidemark.chaos.history.History;
import io.tidemark.chaos.history.Journal.Served;
import io.tidemark.chaos.history.Violation;
import io.tidemark.chaos.scenario.Scenario;
import io.tidemark.chaos.world.Figure;
import io.tidemark.chaos.world.World;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One scenario's line in the report.
 *
 * @param faulty whether it had to produce violations; if so it counts in no total
 * @param failure why it did not pass, if it did not
 */
record Outcome(
    String scenario,
    boolean faulty,
    @Nullable String failure,
    long writes,
    long reads,
    Served served,
    long exceptions,
    long slowestReadMillis,
    Map<Violation.Rule, Long> violations,
    List<Figure> figures) {

  static Outcome of(Scenario scenario, World.Result result, List<Violation> violations) {
    History history = result.history();
    String failure = scenario.faulty() ? null : result.unmet();
    if (!scenario.faulty() && !violations.isEmpty()) {
      failure = "a guarantee is violated";
    } else if (scenario.faulty()
        && violations.stream().allMatch(found -> found.rule() == Violation.Rule.G5)) {
      failure = "the checker found no stale read";
    }
    return new Outcome(
        scenario.name(),
        scenario.faulty(),
        failure,
        history.writes().size(),
        history.readCount(),
        history.served(),
        history.exceptionCount(),
        history.slowestRead().toMillis(),
        violations.stream().collect(groupingBy(Violation::rule, TreeMap::new, counting())),
        result.figures());
  }

  /** For a scenario that did not get as far as being judged. */
  static Outcome aborted(Scenario scenario, String why) {
    return new Outcome(
        scenario.name(), scenario.faulty(), why, 0, 0, Served.NONE, 0, 0, Map.of(), List.of());
  }
}
