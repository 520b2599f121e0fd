package io.tidemark.publisher;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Covers any number of events in bounded memory. A key widens to its cache. Tags span caches, so a
 * tag widens to everything. Not thread-safe.
 */
final class Widening {
  /** So many of the longest names fit in one event. */
  private static final int MAX_CACHES = 500;

  private final Set<String> caches = new LinkedHashSet<>();
  private boolean everything;

  void add(List<Target> targets) {
    for (int i = 0; i < targets.size() && !everything; i++) {
      if (targets.get(i) instanceof Target.Key key) {
        caches.add(key.cache());
      } else if (targets.get(i) instanceof Target.Cache cache) {
        caches.add(cache.name());
      } else {
        everything = true;
      }
      everything |= caches.size() > MAX_CACHES;
    }
  }

  boolean isEmpty() {
    return !everything && caches.isEmpty();
  }

  Invalidation.Builder toEvent() {
    Invalidation.Builder event = Invalidation.builder();
    if (everything) {
      return event.everything();
    }
    caches.forEach(event::cache);
    return event;
  }

  void clear() {
    everything = false;
    caches.clear();
  }
}
