package io.tidemark.bench.contender;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The floor for L2: {@code GET}, {@code MGET} and {@code SET} on one shared Lettuce connection,
 * with no L1, no tags and no lock.
 */
final class LettuceReader implements Reader {
  private final RedisClient client;
  private final RedisCommands<String, String> redis;
  private final String prefix;
  private final SetArgs expiry;
  private final Source source;

  LettuceReader(String redisUri, CacheSpec spec, Source source) {
    this.source = source;
    client = RedisClient.create(redisUri);
    redis = client.connect().sync();
    prefix = spec.name() + ":";
    expiry = SetArgs.Builder.px(spec.ttl());
  }

  @Override
  public String get(String key) {
    String value = getIfPresent(key);
    if (value == null) {
      value = source.read(key).value();
      store(key, value);
    }
    return value;
  }

  @Override
  public Map<String, String> getAll(List<String> keys) {
    List<KeyValue<String, String>> entries =
        redis.mget(keys.stream().map(key -> prefix + key).toArray(String[]::new));
    Map<String, String> found = new HashMap<>(2 * keys.size());
    for (int i = 0; i < keys.size(); i++) {
      if (entries.get(i).hasValue()) {
        found.put(keys.get(i), entries.get(i).getValue());
      }
    }
    return Bulk.complete(keys, found, source, loaded -> loaded.forEach(this::store));
  }

  @Override
  public @Nullable String getIfPresent(String key) {
    return redis.get(prefix + key);
  }

  private void store(String key, String value) {
    redis.set(prefix + key, value, expiry);
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
