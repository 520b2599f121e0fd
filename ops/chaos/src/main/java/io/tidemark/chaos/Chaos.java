package io.tidemark.chaos;

import io.tidemark.bench.Arguments;
import io.tidemark.chaos.history.Checker;
import io.tidemark.chaos.history.Excerpt;
import io.tidemark.chaos.history.Violation;
import io.tidemark.chaos.scenario.Scenario;
import io.tidemark.chaos.scenario.Scenarios;
import io.tidemark.chaos.world.Lab;
import io.tidemark.chaos.world.ScenarioFailure;
import io.tidemark.chaos.world.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs scenarios and judges them. It exits with 1 if a guarantee is violated, a fault does not take
 * effect or the system does not recover.
 */
public final class Chaos {
  private static final Logger LOG = LoggerFactory.getLogger(Chaos.class);
  private static final long MAX_SECONDS = 3_600;

  private Chaos() {}

  public static void main(String[] args) throws IOException {
    Arguments<Scenario> arguments;
    Duration length;
    List<String> words = new ArrayList<>(List.of(args));
    boolean planted = words.remove("--planted");
    try {
      List<Scenario> known = planted ? Scenarios.PLANTED : Scenarios.ALL;
      arguments = Arguments.parse(words, known, Scenario::name, "--seed", "--seconds");
      Long seconds = arguments.numbers().get("--seconds");
      if (seconds != null && (seconds < 1 || seconds > MAX_SECONDS)) {
        throw new IllegalArgumentException("--seconds must be 1 to " + MAX_SECONDS);
      }
      length = seconds == null ? null : Duration.ofSeconds(seconds);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.err.println(
          "usage: ops/run chaos [SCENARIO...|--planted [BUG...]] [--seed N] [--seconds N] [--json FILE]");
      System.exit(2);
      return;
    }
    long seed =
        arguments.numbers().getOrDefault("--seed", ThreadLocalRandom.current().nextLong(1_000_000));
    Path logs = Files.createTempDirectory("tidemark-chaos-");
    System.err.printf("Seed %s. The servers' logs are in %s%n", seed, logs);
    ChaosReport report = new ChaosReport(seed, new ArrayList<>());
    Queue<Scenario> waiting =
        new ArrayDeque<>(arguments.scenariosOr(planted ? Scenarios.PLANTED : Scenarios.STANDARD));
    while (!waiting.isEmpty()) {
      // A scenario that fails may leave a shared process frozen or dead, so the next gets new ones.
      try (Lab lab = new Lab(logs)) {
        Outcome outcome;
        do {
          outcome = run(lab, waiting.remove(), seed, length);
          report.outcomes().add(outcome);
          if (arguments.json() != null) {
            Files.writeString(arguments.json(), report.json());
          }
        } while (outcome.failure() == null && !waiting.isEmpty());
      }
    }
    System.out.print(report.tables());
    System.exit(report.outcomes().stream().allMatch(outcome -> outcome.failure() == null) ? 0 : 1);
  }

  private static Outcome run(Lab lab, Scenario scenario, long seed, @Nullable Duration length) {
    System.err.println(scenario.name());
    World.Result result;
    try (World world = start(lab, scenario, seed, length)) {
      scenario.script().accept(world);
      result = world.finish();
    } catch (ScenarioFailure e) {
      return aborted(scenario, seed, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      LOG.error("{} broke off", scenario.name(), e);
      return aborted(scenario, seed, e.toString().lines().findFirst().orElseThrow());
    }
    List<Violation> violations = Checker.check(result.history());
    Outcome outcome = Outcome.of(scenario, result, violations);
    // The first of each rule, or of any where they are expected.
    Set<Violation.Rule> shown = EnumSet.noneOf(Violation.Rule.class);
    for (Violation violation : violations) {
      if ((shown.isEmpty() || !scenario.faulty()) && shown.add(violation.rule())) {
        System.out.printf(
            "%s%s: %s",
            scenario.name(),
            scenario.faulty() ? ", as expected" : "",
            Excerpt.of(result.history(), violation));
      }
    }
    showIfFailed(scenario, outcome, seed);
    return outcome;
  }

  private static World start(Lab lab, Scenario scenario, long seed, @Nullable Duration length) {
    lab.prepare(scenario.plant());
    return new World(lab, scenario.name(), scenario.setup(), seed, length);
  }

  private static Outcome aborted(Scenario scenario, long seed, String why) {
    Outcome outcome = Outcome.aborted(scenario, why);
    showIfFailed(scenario, outcome, seed);
    return outcome;
  }

  private static void showIfFailed(Scenario scenario, Outcome outcome, long seed) {
    if (outcome.failure() != null) {
      System.out.printf(
          "FAILED: %s. To repeat it: ops/run chaos %s --seed %s%n",
          outcome.failure(), scenario.arguments(), seed);
    }
  }
}
