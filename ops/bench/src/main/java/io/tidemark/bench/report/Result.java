package io.tidemark.bench.report;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A figure of ours beside a baseline's, from the same run.
 *
 * @param rate whether more is better; otherwise the figure is a cost
 * @param field every contender's figure by name, where they were collected
 */
public record Result(
    String name,
    String unit,
    double ours,
    String baselineName,
    double baseline,
    boolean rate,
    Map<String, Double> field,
    @Nullable Target target) {

  /**
   * What a figure should be, in words, and whether it is.
   *
   * @param ratio the least ratio that meets it, if it is stated as one
   */
  public record Target(String text, boolean met, @Nullable Double ratio) {}

  /** A cost: less is better. */
  public Result(String name, String unit, double ours, String baselineName, double baseline) {
    this(name, unit, ours, baselineName, baseline, false, Map.of(), null);
  }

  /** A cost that has no peer, and is held against a limit. */
  public static Result limited(String name, String unit, double ours, double limit) {
    return new Result(name, unit, ours, "the limit", limit).atMost(limit);
  }

  /** Above 1 where we are better. Infinite if only our cost is zero. */
  public double ratio() {
    return ratioTo(baseline);
  }

  double ratioTo(double theirs) {
    if (ours == theirs) {
      return 1;
    }
    return rate ? ours / theirs : theirs / ours;
  }

  public Result ratioAtLeast(double least) {
    return with(new Target("ratio at least " + Report.number(least), ratio() >= least, least));
  }

  public Result atMostTimesAsLong(double times) {
    return target("at most " + Report.number(times) + " times as long", ours <= times * baseline);
  }

  public Result atMost(double limit) {
    return target("at most " + Report.number(limit) + " " + unit, ours <= limit);
  }

  public Result target(String text, boolean met) {
    return with(new Target(text, met, null));
  }

  private Result with(Target aim) {
    return new Result(name, unit, ours, baselineName, baseline, rate, field, aim);
  }
}
