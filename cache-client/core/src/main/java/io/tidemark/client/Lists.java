package io.tidemark.client;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** For the read path, where most lists have one item and a stream would cost more than the work. */
final class Lists {
  private Lists() {}

  static <T> List<T> filter(List<T> items, Predicate<T> keep) {
    List<T> kept = new ArrayList<>(items.size());
    for (T item : items) {
      if (keep.test(item)) {
        kept.add(item);
      }
    }
    return kept;
  }

  static <T, R> List<R> map(List<T> items, Function<T, R> change) {
    List<R> changed = new ArrayList<>(items.size());
    for (T item : items) {
      changed.add(change.apply(item));
    }
    return changed;
  }
}
