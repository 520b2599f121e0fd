package io.tidemark.bench.report;

import org.jspecify.annotations.Nullable;

/** A cost of ours beside a baseline's, from the same run: less is better. */
public record Result(
    String name,
    String unit,
    double ours,
    String baselineName,
    double baseline,
    @Nullable Target target) {

  /** What a figure should be, in words, and whether it is. */
  public record Target(String text, boolean met) {}

  public Result(String name, String unit, double ours, String baselineName, double baseline) {
    this(name, unit, ours, baselineName, baseline, null);
  }

  /** Above 1 where we are better. Infinite if only our cost is zero. */
  public double ratio() {
    return ours == baseline ? 1 : baseline / ours;
  }

  public Result atMost(double limit) {
    return target("at most " + Report.number(limit) + " " + unit, ours <= limit);
  }

  public Result target(String text, boolean met) {
    return new Result(name, unit, ours, baselineName, baseline, new Target(text, met));
  }
}
