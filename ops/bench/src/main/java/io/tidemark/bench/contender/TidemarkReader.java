package io.tidemark.bench.contender;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.Loader;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A read service on Tidemark, with default settings but for the TTL and the size of L1, which
 * {@link CacheSpec#mostlyRemote} makes too small to matter.
 */
public final class TidemarkReader implements Reader {
  private final Tidemark tidemark;
  private final TaggedCache<String, String> cache;
  private final Loader<String, String, RuntimeException> loader;

  public TidemarkReader(String redis, CacheSpec spec, Source source) {
    this(Tidemark.builder().redis(redis), spec, source);
  }

  public TidemarkReader(Tidemark.Builder builder, CacheSpec spec, Source source) {
    tidemark = builder.namespace(Servers.NAMESPACE).build();
    cache =
        tidemark
            .cache(spec.name(), String.class, String.class)
            .ttl(spec.ttl())
            .localMaxEntries(spec.localEntries())
            .build();
    loader =
        (key, load) -> {
          Source.Row row = source.read(key);
          load.tag(row.tags());
          return row.value();
        };
  }

  public Tidemark tidemark() {
    return tidemark;
  }

  @Override
  public String get(String key) {
    return requireNonNull(cache.get(key, loader));
  }

  @Override
  public Map<String, String> getAll(List<String> keys) {
    return cache.getAll(
        keys,
        (missing, load) -> {
          Map<String, String> values = new HashMap<>();
          missing.forEach(key -> values.put(key, requireNonNull(loader.load(key, load.of(key)))));
          return values;
        });
  }

  @Override
  public @Nullable String getIfPresent(String key) {
    return cache.getIfPresent(key);
  }

  @Override
  public void close() {
    tidemark.close();
  }
}
