package io.tidemark.client;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a loader say what its value depends on. It is thread-safe, and valid until the load ends.
 */
public interface Load {
  /** Invalidating any of these tags invalidates the value. They may be named after reading. */
  void tag(Collection<String> tags);

  default void tag(String... tags) {
    tag(Arrays.asList(tags));
  }

  /** Replaces the cache's TTL for this value. With zero, it is returned but not cached. */
  void ttl(Duration ttl);

  /**
   * Says that this loader reads only the primary database, so the region's {@code sourceLag} does
   * not apply to it. Its value can then be shared straight after an invalidation.
   */
  void fromPrimary();

  /**
   * Runs {@code reads} as part of this load, so that the value is invalidated with whatever cached
   * values they return. Only needed on a pool's threads: the loader's own thread, and those that it
   * starts, are covered already.
   */
  <T extends @Nullable Object> T nest(Supplier<T> reads);
}
