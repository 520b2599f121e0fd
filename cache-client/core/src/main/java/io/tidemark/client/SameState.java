package io.tidemark.client;

import io.tidemark.client.codec.Comparison;
import org.jspecify.annotations.Nullable;

/** The audit's comparison of two loads of one key. It loads nothing lazy. */
final class SameState {
  private SameState() {}

  /** Where the two first differ, such as {@code .prices[].due}; null if they do not. */
  static @Nullable String differenceInContent(Object one, Object other) {
    return Comparison.inContent(one, other);
  }
}
