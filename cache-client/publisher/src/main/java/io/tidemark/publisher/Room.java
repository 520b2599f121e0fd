package io.tidemark.publisher;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The publisher's memory limit. Room is given back without a lock: a callback thread that waited
 * for one would look blocked, and cause another to be started.
 */
final class Room {
  private final int maxEvents;
  private final long maxBytes;
  private final AtomicInteger events = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();

  Room(int maxEvents, long maxBytes) {
    this.maxEvents = maxEvents;
    this.maxBytes = maxBytes;
  }

  /** One thread at a time asks this, and then calls {@link #take}. */
  boolean fits(Publication event) {
    return events.get() < maxEvents && event.value.length <= maxBytes - bytes.get();
  }

  void take(Publication event) {
    events.incrementAndGet();
    bytes.addAndGet(event.value.length);
  }

  /** Ends one of the event's {@link Publication#claims}. */
  void release(Publication event) {
    if (event.claims.decrementAndGet() == 0) {
      events.decrementAndGet();
      bytes.addAndGet(-event.value.length);
    }
  }

  @Override
  public String toString() {
    return "maxBacklog is %s events or %s bytes".formatted(maxEvents, maxBytes);
  }
}
