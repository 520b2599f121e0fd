package io.tidemark.spring;

import io.tidemark.Target;
import io.tidemark.Text;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** Spring's caches, on Tidemark. A cache is made when it is first named. */
public final class TidemarkCacheManager implements CacheManager {
  private static final int MAX_CACHES = 10_000;

  final Services services;

  private final TidemarkProperties properties;
  private final TidemarkProperties.CacheOptions defaults;
  private final Consumer<TidemarkCache> onCreation;
  private final Map<String, TidemarkCache> caches = new ConcurrentHashMap<>();

  TidemarkCacheManager(
      Services services,
      TidemarkProperties properties,
      TidemarkProperties.CacheOptions defaults,
      Consumer<TidemarkCache> onCreation) {
    this.services = services;
    this.properties = properties;
    this.defaults = defaults;
    this.onCreation = onCreation;
    properties.caches().keySet().forEach(this::cache);
  }

  @Override
  public Cache getCache(String name) {
    return cache(name);
  }

  @Override
  public Collection<String> getCacheNames() {
    return List.copyOf(caches.keySet());
  }

  /** Does what {@link InvalidateTags} does, for tags that are only known inside a method. */
  public void invalidateTags(String... tags) {
    Changes changes = new Changes();
    for (String tag : tags) {
      changes.add(new Target.Tag(tag));
    }
    Futures.join(services.evictions().submit(changes));
  }

  TidemarkCache cache(String name) {
    TidemarkCache cache = caches.get(name);
    return cache != null ? cache : caches.computeIfAbsent(name, this::create);
  }

  private TidemarkCache create(String name) {
    if (caches.size() >= MAX_CACHES) {
      throw new IllegalStateException(
          "cannot make the cache %s: there are %d already".formatted(Text.quote(name), MAX_CACHES));
    }
    TidemarkCache cache;
    try {
      cache = new TidemarkCache(name, properties.optionsOf(name).over(defaults), services);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "in the cache %s, %s".formatted(Text.quote(name), e.getMessage()), e);
    }
    onCreation.accept(cache);
    return cache;
  }
}
