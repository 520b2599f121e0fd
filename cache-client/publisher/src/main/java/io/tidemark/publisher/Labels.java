package io.tidemark.publisher;

import static java.util.Objects.requireNonNull;

import io.tidemark.Invalidation;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The id and source that an event gets if it has none. */
record Labels(@Nullable String source) {
  static final Labels ID_ONLY = new Labels(null);

  static Labels withSource(String source) {
    // Refused here, or else every event would be.
    Invalidation.builder().tags("-").source(requireNonNull(source, "source is null")).build();
    return new Labels(source);
  }

  Invalidation applyTo(Invalidation invalidation) {
    Invalidation event = requireNonNull(invalidation, "invalidation is null");
    if (event.id() == null) {
      event = event.withId(newId());
    }
    return event.source() == null && source != null ? event.withSource(source) : event;
  }

  /**
   * A version 7 UUID, which starts with the time, so that the ledger's index grows at one end. Ids
   * only label events, so they need no {@code SecureRandom}.
   */
  private static String newId() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long high = System.currentTimeMillis() << 16 | 0x7000 | random.nextInt(0x1000);
    long low = (random.nextLong() >>> 2) | Long.MIN_VALUE;
    return new UUID(high, low).toString();
  }
}
