package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.report.Result;
import java.util.List;
import java.util.function.Consumer;

/** One piece of work, which Tidemark and its baselines take turns at. */
public interface Scenario {
  /** The name on the command line. */
  String name();

  /** Other names that run it: those of figures that come from the same work. */
  default List<String> aliases() {
    return List.of();
  }

  /**
   * Measures, and tells {@code progress} of each round.
   *
   * @throws WrongResultException if any contender gives a wrong answer
   */
  List<Result> run(Servers servers, Consumer<String> progress) throws Exception;
}
