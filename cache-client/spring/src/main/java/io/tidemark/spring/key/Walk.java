package io.tidemark.spring.key;

import java.util.ArrayList;
import java.util.List;

/** Bounds the depth and the work of one pass over a key, and finds its cycles. */
final class Walk {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_STEPS = 200_000;

  /** Whether the key reaches something that Hibernate has not loaded. */
  boolean metUnloaded;

  private final List<Object> path = new ArrayList<>();
  private int steps;

  /** Steps into an object or a collection. Single values are not counted. */
  @SuppressWarnings("ReferenceEquality")
  void enter(Object part) {
    step(part);
    boolean endless = path.size() > MAX_DEPTH;
    for (Object outer : path) {
      endless |= outer == part;
    }
    if (endless) {
      throw new Undescribable(
          part, "is nested more than %d deep, or refers to itself".formatted(MAX_DEPTH));
    }
    path.add(part);
  }

  void leave() {
    path.remove(path.size() - 1);
  }

  void step(Object part) {
    if (++steps > MAX_STEPS) {
      throw new Undescribable(
          path.isEmpty() ? part : path.get(0),
          "takes more than %d steps to examine".formatted(MAX_STEPS));
    }
  }
}
