package io.tidemark.client;

import java.util.function.Predicate;

/**
 * How a read through the {@link Integration} differs from a plain one.
 *
 * @param accepts whether a cached value will do. If not, the loader is called and replaces it.
 * @param patient whether it waits for another caller's load however long that takes
 */
public record ReadOptions<V>(Predicate<? super V> accepts, boolean patient) {
  private static final ReadOptions<?> PLAIN = new ReadOptions<>(value -> true, true);

  @SuppressWarnings("unchecked")
  static <V> ReadOptions<V> plain() {
    return (ReadOptions<V>) PLAIN;
  }
}
