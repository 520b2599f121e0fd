package io.tidemark.event;

import io.tidemark.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What has been read from a record so far. It outlives a syntax error further on. */
final class Findings {
  static final int MAX_PROBLEMS = 10;

  private final List<Target> targets = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private int problemCount;

  @Nullable String id;
  @Nullable String source;
  @Nullable String reason;
  @Nullable String ignoredField;

  /** Adds a target, or the reason why there can be no such target. */
  void target(Supplier<Target> target) {
    try {
      targets.add(target.get());
    } catch (IllegalArgumentException e) {
      problem(String.valueOf(e.getMessage()));
    }
  }

  void problem(String problem) {
    if (++problemCount <= MAX_PROBLEMS) {
      problems.add(problem);
    }
  }

  /** Rises with every target and every problem. */
  int count() {
    return targets.size() + problemCount;
  }

  DecodedEvent toEvent() {
    if (problemCount > MAX_PROBLEMS) {
      problems.add("and " + (problemCount - MAX_PROBLEMS) + " more");
    }
    return new DecodedEvent(targets, id, source, reason, problems, ignoredField);
  }
}
