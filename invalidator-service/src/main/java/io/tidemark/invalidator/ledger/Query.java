package io.tidemark.invalidator.ledger;

import io.tidemark.Namespace;
import io.tidemark.Target;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A search of the ledger. An event must meet every condition that is set.
 *
 * @param from inclusive
 * @param to exclusive
 * @param after the last event of the page before
 */
public record Query(
    Namespace namespace,
    @Nullable Target target,
    @Nullable String id,
    @Nullable String source,
    boolean malformedOnly,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable Cursor after,
    int limit) {
  public static final int MAX_LIMIT = 500;

  /** An event's place in the order of results, which later events do not disturb. */
  public record Cursor(long millis, int topic, int partition, long offset) {
    public static Cursor parse(String text) {
      if (!text.matches("\\d{1,14}-\\d{1,9}-\\d{1,9}-\\d{1,18}")) {
        throw new IllegalArgumentException("must be the \"next\" of an earlier page");
      }
      String[] parts = text.split("-", -1);
      return new Cursor(
          Long.parseLong(parts[0]),
          Integer.parseInt(parts[1]),
          Integer.parseInt(parts[2]),
          Long.parseLong(parts[3]));
    }

    @Override
    public String toString() {
      return millis + "-" + topic + "-" + partition + "-" + offset;
    }
  }
}
