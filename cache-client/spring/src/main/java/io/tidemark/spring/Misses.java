package io.tidemark.spring;

import io.tidemark.client.Integration.Moment;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When callers of {@code Cache} last missed each key. A value that they go on to put may have been
 * read from the source at any time since.
 */
final class Misses {
  private static final int MAX = 10_000;
  private static final long ANY_THREAD = -1;

  private record Asker(long thread, String key) {}

  private record Miss(Moment first, int count) {}

  private final Map<Asker, Miss> misses = new LinkedHashMap<>();

  synchronized void record(String key, Moment before) {
    forget(key);
    add(onThisThread(key), before);
  }

  /**
   * The put may come from any thread, and has to be as old as the first miss that is still open.
   */
  synchronized void recordAsync(String key, Moment before) {
    add(new Asker(ANY_THREAD, key), before);
  }

  synchronized void forget(String key) {
    misses.remove(onThisThread(key));
  }

  synchronized void forgetAll() {
    long thread = Thread.currentThread().getId();
    misses.keySet().removeIf(asker -> asker.thread == thread);
  }

  synchronized @Nullable Moment take(String key) {
    Miss miss = misses.remove(onThisThread(key));
    if (miss == null) {
      Asker anyone = new Asker(ANY_THREAD, key);
      miss = misses.remove(anyone);
      if (miss != null && miss.count > 1) {
        misses.put(anyone, new Miss(miss.first, miss.count - 1));
      }
    }
    return miss == null ? null : miss.first;
  }

  private void add(Asker asker, Moment before) {
    misses.merge(asker, new Miss(before, 1), (old, added) -> new Miss(old.first, old.count + 1));
    if (misses.size() > MAX) {
      misses.remove(misses.keySet().iterator().next());
    }
  }

  private static Asker onThisThread(String key) {
    return new Asker(Thread.currentThread().getId(), key);
  }
}
