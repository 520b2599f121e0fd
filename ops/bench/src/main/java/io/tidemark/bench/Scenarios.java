package io.tidemark.bench;

import io.tidemark.bench.scenario.AnnotatedHit;
import io.tidemark.bench.scenario.Annotations;
import io.tidemark.bench.scenario.Effort;
import io.tidemark.bench.scenario.Footprint;
import io.tidemark.bench.scenario.Interfaces;
import io.tidemark.bench.scenario.InvalidationRate;
import io.tidemark.bench.scenario.L1Hit;
import io.tidemark.bench.scenario.L2Hit;
import io.tidemark.bench.scenario.LedgerRecording;
import io.tidemark.bench.scenario.Operations;
import io.tidemark.bench.scenario.OutboxRelay;
import io.tidemark.bench.scenario.Propagation;
import io.tidemark.bench.scenario.ProtectedMiss;
import io.tidemark.bench.scenario.RedisBytes;
import io.tidemark.bench.scenario.Scenario;
import io.tidemark.bench.scenario.SlowestCommand;
import io.tidemark.bench.scenario.Stampede;
import io.tidemark.bench.scenario.TagUnreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Every scenario, and the names that choose among them. */
final class Scenarios {
  /** Names all the scenarios whose target is a ratio to a peer or a floor. */
  private static final String RATIOS = "ratios";

  private Scenarios() {}

  static List<String> names() {
    return Stream.concat(Stream.of(RATIOS), all(Effort.FULL).stream().flatMap(Scenarios::namesOf))
        .toList();
  }

  /** Each once, however many of its names are given. With no names, all of them. */
  static List<Scenario> named(List<String> names, Effort effort) {
    List<String> wanted = new ArrayList<>(names);
    if (names.contains(RATIOS)) {
      ratios(effort).forEach(scenario -> wanted.add(scenario.name()));
    }
    return all(effort).stream()
        .filter(scenario -> names.isEmpty() || namesOf(scenario).anyMatch(wanted::contains))
        .toList();
  }

  private static Stream<String> namesOf(Scenario scenario) {
    return Stream.concat(Stream.of(scenario.name()), scenario.aliases().stream());
  }

  private static List<Scenario> ratios(Effort effort) {
    return List.of(
        L1Hit.quiet(effort),
        L1Hit.underChurn(effort),
        L2Hit.concurrent(effort),
        L2Hit.single(effort),
        L2Hit.bulk(effort),
        new ProtectedMiss(effort),
        new TagUnreadable(effort),
        new InvalidationRate(effort),
        new Propagation(effort),
        new RedisBytes(effort));
  }

  private static List<Scenario> all(Effort effort) {
    List<Scenario> all = new ArrayList<>(ratios(effort));
    all.add(new AnnotatedHit(effort));
    all.add(new SlowestCommand(effort));
    all.add(new Footprint(effort));
    all.add(new Operations(effort));
    all.add(new Annotations(effort));
    all.add(new Interfaces(effort));
    all.add(new Stampede());
    all.add(new OutboxRelay());
    all.add(new LedgerRecording(effort.pick(5_000_000, 500_000)));
    return all;
  }
}
