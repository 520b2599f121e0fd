package io.tidemark.bench.report;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Each contender's rounds at one measure. Its figure is their median. */
public final class Standings {
  public static final String OURS = "Tidemark";

  private final Map<String, Samples> rounds = new LinkedHashMap<>();

  public void add(Object contender, double figure) {
    rounds.computeIfAbsent(contender.toString(), name -> new Samples()).add(figure);
  }

  /** Against the highest of those {@code eligible} that took part. */
  public Result rate(String name, String unit, List<?> eligible) {
    return against(name, unit, eligible, true);
  }

  /** Against the lowest of those {@code eligible} that took part. */
  public Result cost(String name, String unit, List<?> eligible) {
    return against(name, unit, eligible, false);
  }

  private Result against(String name, String unit, List<?> eligible, boolean rate) {
    Map<String, Double> field = new LinkedHashMap<>();
    rounds.forEach((contender, samples) -> field.put(contender, samples.median()));
    List<String> names = eligible.stream().map(Object::toString).toList();
    Map.Entry<String, Double> best =
        field.entrySet().stream()
            .filter(figure -> names.contains(figure.getKey()))
            .max(Comparator.comparingDouble(figure -> (rate ? 1 : -1) * figure.getValue()))
            .orElseThrow(() -> new IllegalStateException("none of " + names + " took part"));
    double ours = requireNonNull(field.get(OURS));
    return new Result(name, unit, ours, best.getKey(), best.getValue(), rate, field, null);
  }
}
