package io.tidemark.bench.contender;

import java.util.List;

/** The database behind a cache. */
@FunctionalInterface
public interface Source {
  Row read(String key);

  /** A value and its tags. */
  record Row(String value, List<String> tags) {
    private static final int VALUE_BYTES = 200;

    /** A value of the size that all scenarios use, which starts with {@code text}. */
    public static String valueOf(String text) {
      return text + " ".repeat(VALUE_BYTES - text.length());
    }
  }
}
