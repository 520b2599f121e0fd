package io.tidemark.invalidator.ledger;

import com.dynatrace.hash4j.hashing.Hashing;
import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.Target;
import io.tidemark.protocol.TargetId;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** How values are stored, and so how they are searched for. It is part of the ledger's format. */
final class Columns {
  private Columns() {}

  static long hash(Namespace namespace, Target target) {
    return Hashing.xxh3_64()
        .hashStream()
        .putString(namespace.name())
        .putBytes(TargetId.of(target).bytes())
        .getAsLong();
  }

  /** An id, a source or a region, short enough for an index. */
  static @Nullable String name(@Nullable String given) {
    return text(given, Invalidation.MAX_ID_BYTES);
  }

  /** Any producer can send any text, and one that PostgreSQL refuses must not stall the ledger. */
  static @Nullable String text(@Nullable String given, int maxChars) {
    return given == null
        ? null
        : given.substring(0, Math.min(given.length(), maxChars)).replace('\0', '\uFFFD');
  }

  /** A record's time is its producer's, and one in the future would never expire. */
  static OffsetDateTime time(long timestamp) {
    long now = System.currentTimeMillis();
    return Instant.ofEpochMilli(timestamp <= 0 ? now : Math.min(timestamp, now))
        .atOffset(ZoneOffset.UTC);
  }
}
