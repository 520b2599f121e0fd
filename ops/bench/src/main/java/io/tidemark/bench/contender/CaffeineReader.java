package io.tidemark.bench.contender;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The floor for an L1 hit: Caffeine with a size and a TTL, and no invalidation at all. */
public final class CaffeineReader implements Reader, Writer {
  private final Cache<String, String> cache;
  private final Function<String, String> loader;

  public CaffeineReader(CacheSpec spec, Source source) {
    cache = newCache(spec);
    loader = key -> source.read(key).value();
  }

  static Cache<String, String> newCache(CacheSpec spec) {
    return Caffeine.newBuilder()
        .maximumSize(spec.localEntries())
        .expireAfterWrite(spec.ttl())
        .build();
  }

  @Override
  public String get(String key) {
    return cache.get(key, loader);
  }

  @Override
  public Map<String, String> getAll(List<String> keys) {
    return keys.stream().collect(Collectors.toMap(key -> key, this::get));
  }

  @Override
  public @Nullable String getIfPresent(String key) {
    return cache.getIfPresent(key);
  }

  @Override
  public CompletableFuture<?> invalidate(String key) {
    cache.invalidate(key);
    return completedFuture(key);
  }

  @Override
  public void close() {
    cache.invalidateAll();
  }
}
