package io.tidemark.spring;

import io.tidemark.Target;
import java.util.Collection;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/**
 * Spring's caches, on Tidemark. A cache is made when it is first named. The class is not final only
 * so that it can be proxied.
 */
public class TidemarkCacheManager implements CacheManager {
  private final Caches caches;

  TidemarkCacheManager(Caches caches) {
    this.caches = caches;
  }

  @Override
  public Cache getCache(String name) {
    return caches.named(name);
  }

  @Override
  public Collection<String> getCacheNames() {
    return caches.names();
  }

  /** Does what {@link InvalidateTags} does, for tags that are only known inside a method. */
  public void invalidateTags(String... tags) {
    Changes changes = new Changes();
    Failures failures = new Failures();
    for (String tag : tags) {
      failures.attempt(() -> changes.add(new Target.Tag(tag)));
    }
    Futures.join(caches.services.evictions().submit(changes));
    failures.rethrow();
  }
}
