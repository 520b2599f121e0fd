package io.tidemark.bench.contender;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.CacheBuilder;
import com.alicp.jetcache.SimpleCacheManager;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.embedded.CaffeineCache;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.embedded.EmbeddedCacheConfig;
import com.alicp.jetcache.redis.lettuce.JetCacheCodec;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import com.alicp.jetcache.template.CacheBuilderTemplate;
import com.alicp.jetcache.template.NotifyMonitorInstaller;
import com.alicp.jetcache.template.QuickConfig;
import io.lettuce.core.RedisClient;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * JetCache with both levels and {@code syncLocal}, through its API and not its annotations.
 *
 * <p>Tuned with Caffeine as L1, Lettuce, Kryo 5 in place of Java serialisation, no key convertor,
 * and no statistics. {@code penetrationProtect} is on, but locks only within one JVM. It has no
 * tags, so it stores none. {@link CacheSpec#mostlyRemote} makes its L1 too small to matter.
 */
final class JetCacheReader implements Subscriber, Writer {
  private final RedisClient client;
  private final SimpleCacheManager manager = new SimpleCacheManager();
  private final Cache<String, String> cache;
  private final Source source;
  private final Function<String, String> loader;
  private volatile Consumer<String> dropped = key -> {};

  @SuppressWarnings("unchecked") // JetCache's builders use raw types.
  JetCacheReader(String redisUri, CacheSpec spec, Source source) {
    this.source = source;
    loader = key -> source.read(key).value();
    client = RedisClient.create(redisUri);
    CacheBuilder local =
        CaffeineCacheBuilder.createCaffeineCacheBuilder()
            .buildFunc(config -> new WatchedL1((EmbeddedCacheConfig<Object, Object>) config));
    CacheBuilder remote =
        RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
            .redisClient(client)
            .pubSubConnection(client.connectPubSub(new JetCacheCodec()))
            .broadcastChannel("jetcache")
            .valueEncoder(Kryo5ValueEncoder.INSTANCE)
            .valueDecoder(Kryo5ValueDecoder.INSTANCE);
    CacheBuilderTemplate template =
        new CacheBuilderTemplate(
            true,
            Map.of(CacheConsts.DEFAULT_AREA, local),
            Map.of(CacheConsts.DEFAULT_AREA, remote));
    template.getCacheMonitorInstallers().add(new NotifyMonitorInstaller(area -> remote));
    manager.setCacheBuilderTemplate(template);
    cache =
        manager.getOrCreateCache(
            QuickConfig.newBuilder(spec.name() + ":")
                .cacheType(CacheType.BOTH)
                .syncLocal(true)
                .expire(spec.ttl())
                .localLimit(Math.toIntExact(spec.localEntries()))
                .build());
  }

  @Override
  public String get(String key) {
    return cache.computeIfAbsent(key, loader);
  }

  @Override
  public Map<String, String> getAll(List<String> keys) {
    return Bulk.complete(
        keys,
        cache.getAll(new HashSet<>(keys)),
        source,
        values -> cache.PUT_ALL(values).future().toCompletableFuture().join());
  }

  @Override
  public @Nullable String getIfPresent(String key) {
    return cache.get(key);
  }

  @Override
  public CompletableFuture<?> invalidate(String key) {
    return cache.REMOVE(key).future().toCompletableFuture();
  }

  @Override
  public void onDrop(Consumer<String> listener) {
    dropped = listener;
  }

  /** JetCache has no event for a removal by message, so its L1 is made to report them. */
  private final class WatchedL1 extends CaffeineCache<Object, Object> {
    WatchedL1(EmbeddedCacheConfig<Object, Object> config) {
      super(config);
    }

    @Override
    public void __removeAll(Set<?> keys) {
      super.__removeAll(keys);
      keys.forEach(key -> dropped.accept((String) key));
    }
  }

  @Override
  public void close() {
    manager.close();
    client.shutdown();
  }
}
