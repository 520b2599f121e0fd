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
      event = event.withId(randomId());
    }
    return event.source() == null && source != null ? event.withSource(source) : event;
  }

  /** A version 4 UUID. Ids only label events, so they need no {@code SecureRandom}. */
  private static String randomId() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long high = (random.nextLong() & ~0xF000L) | 0x4000L;
    long low = (random.nextLong() >>> 2) | Long.MIN_VALUE;
    return new UUID(high, low).toString();
  }
}
