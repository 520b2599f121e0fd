package io.tidemark.chaos.world;

import org.jspecify.annotations.Nullable;

/**
 * A measurement. Missing its target is reported and fails nothing, as it depends on the machine.
 */
public record Figure(String name, double value, String unit, @Nullable String target, boolean met) {
  public static Figure of(String name, double value, String unit) {
    return new Figure(name, value, unit, null, true);
  }

  public Figure under(long limit) {
    return new Figure(name, value, unit, "under " + limit + " " + unit, value < limit);
  }

  public Figure atLeast(long limit) {
    return new Figure(name, value, unit, "at least " + limit + " " + unit, value >= limit);
  }
}
