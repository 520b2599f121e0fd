package io.tidemark.bench.report;

import java.util.ArrayList;
import java.util.List;

/** Measurements of one quantity. Every statistic is a value that was measured. */
public final class Samples {
  private final List<Double> values = new ArrayList<>();

  public void add(double value) {
    values.add(value);
  }

  public double median() {
    return percentile(50);
  }

  public double max() {
    return percentile(100);
  }

  /** By nearest rank: the least value that {@code percent} of them do not exceed. */
  public double percentile(int percent) {
    if (values.isEmpty()) {
      throw new IllegalStateException("nothing was measured");
    }
    int rank = (values.size() * percent + 99) / 100;
    return values.stream().sorted().toList().get(rank - 1);
  }
}
