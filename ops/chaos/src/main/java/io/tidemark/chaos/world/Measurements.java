package io.tidemark.chaos.world;

import io.tidemark.chaos.history.History;
import io.tidemark.chaos.history.Span;
import io.tidemark.chaos.workload.Rows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** The figures that a scenario asks for. Most can be worked out only once it is over. */
public final class Measurements {
  private static final List<String> EU = List.of("eu-1", "eu-2");

  private final List<BiFunction<History, Double, Figure>> wanted = new ArrayList<>();

  public void add(Figure figure) {
    wanted.add((history, survivors) -> figure);
  }

  /** The longest that any probe acknowledged in these spans took to be read in {@code eu}. */
  public void longestGap(String name, long targetMillis, List<Span> spans) {
    wanted.add(
        (history, survivors) -> {
          long longest = 0;
          for (Span span : spans) {
            for (String instance : EU) {
              for (int row : Rows.of(Rows.PROBE)) {
                longest = Math.max(longest, history.longestGap(instance, row, span).toNanos());
              }
            }
          }
          return Figure.of(name, (double) Duration.ofNanos(longest).toMillis(), "ms")
              .under(targetMillis);
        });
  }

  /**
   * Of the entries cached in {@code eu} at the start and never invalidated, those that still hit.
   */
  public void survivorsInL2(String after) {
    wanted.add(
        (history, survivors) ->
            Figure.of("L2 entries still hitting after " + after, 100 * survivors, "%").atLeast(95));
  }

  List<Figure> take(History history, double survivors) {
    return wanted.stream().map(figure -> figure.apply(history, survivors)).toList();
  }
}
