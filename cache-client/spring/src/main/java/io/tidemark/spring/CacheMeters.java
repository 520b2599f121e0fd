package io.tidemark.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.cache.CacheMeterBinder;
import org.jspecify.annotations.Nullable;

/**
 * The meters that Boot gives every cache. Boot itself binds only the caches that exist at start-up.
 */
final class CacheMeters extends CacheMeterBinder<TidemarkCache> {
  private final TidemarkCache cache;

  CacheMeters(TidemarkCache cache) {
    super(cache, cache.getName(), Tags.of("name", cache.getName(), "cache.manager", "tidemark"));
    this.cache = cache;
  }

  @Override
  protected Long size() {
    return cache.entries.localSize();
  }

  @Override
  protected long hitCount() {
    return cache.entries.hits.sum();
  }

  @Override
  protected Long missCount() {
    return cache.entries.misses.sum();
  }

  /** Micrometer means evictions for lack of room, which Redis does not report by cache. */
  @Override
  protected @Nullable Long evictionCount() {
    return null;
  }

  @Override
  protected long putCount() {
    return cache.puts.sum();
  }

  @Override
  protected void bindImplementationSpecificMetrics(MeterRegistry registry) {}
}
