package io.tidemark.bench.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Interleaves contenders, so that a machine whose speed drifts treats them alike. */
final class Rounds {
  private Rounds() {}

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
