package io.tidemark.spring;

import io.tidemark.Text;
import io.tidemark.client.TaggedCache;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.util.ReflectionUtils;

/**
 * An application's caches, each made when it is first named. This is a bean of its own because the
 * application may wrap or replace the manager's.
 */
final class Caches {
  private static final int MAX_CACHES = 10_000;
  private static final int MAX_DECORATORS = 8;

  private static final ClassValue<List<Field>> DELEGATES =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          ReflectionUtils.doWithFields(
              type,
              fields::add,
              field ->
                  Cache.class.isAssignableFrom(field.getType())
                      && !Modifier.isStatic(field.getModifiers())
                      && field.trySetAccessible());
          return fields;
        }
      };

  final Services services;

  private final TidemarkProperties properties;
  private final TidemarkProperties.CacheOptions defaults;
  private final Consumer<TidemarkCache> onCreation;
  private final Map<String, TidemarkCache> caches = new ConcurrentHashMap<>();

  Caches(
      Services services,
      TidemarkProperties properties,
      TidemarkProperties.CacheOptions defaults,
      Consumer<TidemarkCache> onCreation) {
    this.services = services;
    this.properties = properties;
    this.defaults = defaults;
    this.onCreation = onCreation;
    properties.caches().keySet().forEach(this::named);
  }

  Collection<String> names() {
    return List.copyOf(caches.keySet());
  }

  TidemarkCache named(String name) {
    TidemarkCache cache = caches.get(name);
    return cache != null ? cache : caches.computeIfAbsent(name, this::create);
  }

  /** The one of ours that {@code cache} is or decorates, if any. */
  @Nullable TidemarkCache behind(Cache cache) {
    return cache instanceof TidemarkCache ours ? ours : behind(cache, MAX_DECORATORS);
  }

  private @Nullable TidemarkCache behind(@Nullable Object candidate, int depth) {
    if (candidate instanceof TaggedCache<?, ?> inner) {
      TidemarkCache ours = caches.get(inner.name());
      return ours != null && ours.entries.cache.equals(inner) ? ours : null;
    }
    if (depth == 0 || !(candidate instanceof Cache cache)) {
      return null;
    }
    for (Field delegate : DELEGATES.get(cache.getClass())) {
      TidemarkCache ours = behind(ReflectionUtils.getField(delegate, cache), depth - 1);
      if (ours != null) {
        return ours;
      }
    }
    try {
      Object inner = cache.getNativeCache();
      return cache.equals(inner) ? null : behind(inner, depth - 1);
    } catch (UnsupportedOperationException none) {
      return null;
    }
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
