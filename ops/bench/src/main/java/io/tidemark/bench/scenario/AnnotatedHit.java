package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.report.Report;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Standings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.openjdk.jmh.runner.RunnerException;

/** The work of {@link L1Hit}, through {@code @Cacheable}. */
public record AnnotatedHit(Effort effort) implements Scenario {
  @Override
  public String name() {
    return "spring";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress)
      throws RunnerException, IOException {
    Standings nanos = new Standings();
    Path notes = Files.createTempFile("tidemark-bench-", ".txt");
    try {
      for (Subject subject :
          Rounds.of(
              effort.pick(3, 1),
              List.of(Subject.ANNOTATED, Subject.ANNOTATED_CAFFEINE, Subject.ANNOTATED_REDIS))) {
        double time =
            L1Hit.fork(subject, servers, /* churn= */ false, notes)
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
        nanos.add(subject, time);
        progress.accept(subject + ": " + Report.number(time) + " ns");
      }
    } finally {
      Files.delete(notes);
    }
    return List.of(
        nanos.cost("spring-hit-redis", "ns", List.of(Subject.ANNOTATED_REDIS)).ratioAtLeast(20),
        nanos
            .cost("spring-hit-caffeine", "ns", List.of(Subject.ANNOTATED_CAFFEINE))
            .ratioAtLeast(1 / 1.2));
  }
}
