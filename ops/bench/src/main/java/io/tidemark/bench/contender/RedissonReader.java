package io.tidemark.bench.contender;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RLocalCachedMap;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.api.listener.LocalCacheInvalidateListener;
import org.redisson.api.options.LocalCachedMapOptions;
import org.redisson.api.options.LocalCachedMapOptions.CacheProvider;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/**
 * Redisson's {@code RLocalCachedMap}, with the map's own lock for each key around a load.
 *
 * <p>Tuned with plain strings in place of Kryo, the {@code fast} writes, two Netty threads for each
 * core, and an L1 that is cleared on reconnection. It has no tags, and no TTL in Redis, so it
 * stores neither.
 *
 * <p>Where L1 fits a scenario's keys, it has its quickest hit: object keys in a map that never
 * evicts. {@link CacheSpec#mostlyRemote} makes it a Caffeine cache too small to matter, with which
 * Redisson refuses object keys.
 */
final class RedissonReader implements Subscriber, Writer {
  private final RedissonClient client;
  private final RLocalCachedMap<String, String> map;
  private final Source source;

  RedissonReader(String redisUri, CacheSpec spec, Source source) {
    this.source = source;
    Config config = new Config();
    config.setNettyThreads(2 * Runtime.getRuntime().availableProcessors());
    config.useSingleServer().setAddress(redisUri);
    client = Redisson.create(config);
    map =
        client.getLocalCachedMap(
            LocalCachedMapOptions.<String, String>name(spec.name())
                .codec(StringCodec.INSTANCE)
                .cacheProvider(
                    spec.isMostlyRemote() ? CacheProvider.CAFFEINE : CacheProvider.REDISSON)
                .cacheSize(Math.toIntExact(spec.localEntries()))
                .timeToLive(spec.ttl())
                .useObjectAsCacheKey(!spec.isMostlyRemote())
                .syncStrategy(LocalCachedMapOptions.SyncStrategy.INVALIDATE)
                .reconnectionStrategy(LocalCachedMapOptions.ReconnectionStrategy.CLEAR));
  }

  @Override
  public String get(String key) {
    String value = map.get(key);
    return value != null ? value : loadUnderLock(key);
  }

  private String loadUnderLock(String key) {
    RLock lock = map.getLock(key);
    lock.lock();
    try {
      String value = map.get(key);
      if (value == null) {
        value = source.read(key).value();
        map.fastPut(key, value);
      }
      return value;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public Map<String, String> getAll(List<String> keys) {
    return Bulk.complete(keys, map.getAll(new HashSet<>(keys)), source, map::putAll);
  }

  @Override
  public @Nullable String getIfPresent(String key) {
    return map.get(key);
  }

  @Override
  public CompletableFuture<?> invalidate(String key) {
    return map.fastRemoveAsync(key).toCompletableFuture();
  }

  @Override
  public void onDrop(Consumer<String> listener) {
    LocalCacheInvalidateListener<String, String> dropped = (key, value) -> listener.accept(key);
    map.addListener(dropped);
  }

  @Override
  public void close() {
    client.shutdown(0, 5, TimeUnit.SECONDS);
  }
}
