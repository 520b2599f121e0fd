package io.tidemark.spring;

import org.jspecify.annotations.Nullable;

/** Holds back a step's exception, so that one bad target does not cancel the others. */
final class Failures {
  private @Nullable RuntimeException first;

  void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      first = first == null ? e : first;
    }
  }

  void rethrow() {
    if (first != null) {
      throw first;
    }
  }
}
