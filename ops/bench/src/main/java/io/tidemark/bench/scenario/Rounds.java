package io.tidemark.bench.scenario;

import io.tidemark.bench.report.Samples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Interleaves contenders, so that a machine whose speed drifts treats them alike. */
final class Rounds {
  private Rounds() {}

  /** The median of three turns of each measurement, in their order. */
  static List<Double> medians(List<DoubleSupplier> measurements) {
    List<Samples> samples = Stream.generate(Samples::new).limit(measurements.size()).toList();
    for (int turn : of(3, IntStream.range(0, measurements.size()).boxed().toList())) {
      samples.get(turn).add(measurements.get(turn).getAsDouble());
    }
    return samples.stream().map(Samples::median).toList();
  }

  /** The turns of {@code count} rounds. A different entrant opens each round. */
  static <T> List<T> of(int count, List<T> entrants) {
    List<T> order = new ArrayList<>(entrants);
    List<T> turns = new ArrayList<>();
    for (int round = 0; round < count; round++) {
      turns.addAll(order);
      Collections.rotate(order, -1);
    }
    return turns;
  }
}
