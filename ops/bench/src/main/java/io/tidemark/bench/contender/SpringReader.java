package io.tidemark.bench.contender;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/**
 * Spring Data Redis's {@code RedisCache}, called directly and not through a proxy.
 *
 * <p>Tuned with one shared Lettuce connection and plain strings in place of Java serialisation. The
 * locking writer slows every read, so it enters only where a lock is asked for, and retries after 1
 * ms in place of 50. It has no L1 to keep out, no tags and no bulk read.
 */
final class SpringReader implements Reader, Writer {
  private static final Duration LOCK_RETRY = Duration.ofMillis(1);

  /** An eviction has no future, so these threads keep many in flight. */
  private final ExecutorService evictors = Executors.newFixedThreadPool(32);

  private final LettuceConnectionFactory connections;
  private final Cache cache;
  private final Source source;

  SpringReader(String redisUri, CacheSpec spec, Source source, boolean locking) {
    this.source = source;
    connections =
        new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(redisUri));
    connections.start();
    cache = requireNonNull(manager(connections, spec, locking).getCache(spec.name()));
  }

  static RedisCacheManager manager(
      LettuceConnectionFactory connections, CacheSpec spec, boolean locking) {
    RedisCacheWriter writer =
        RedisCacheWriter.create(
            connections,
            options -> {
              if (locking) {
                options.enableLocking(lock -> lock.sleepTime(LOCK_RETRY));
              }
            });
    RedisCacheConfiguration defaults =
        RedisCacheConfiguration.defaultCacheConfig()
            .entryTtl(spec.ttl())
            .serializeValuesWith(SerializationPair.fromSerializer(RedisSerializer.string()));
    return RedisCacheManager.builder(writer).cacheDefaults(defaults).build();
  }

  @Override
  public String get(String key) {
    return requireNonNull(cache.get(key, () -> source.read(key).value()));
  }

  @Override
  public Map<String, String> getAll(List<String> keys) {
    return keys.stream().collect(Collectors.toMap(key -> key, this::get));
  }

  @Override
  public @Nullable String getIfPresent(String key) {
    return cache.get(key, String.class);
  }

  @Override
  public CompletableFuture<?> invalidate(String key) {
    return CompletableFuture.supplyAsync(() -> cache.evictIfPresent(key), evictors);
  }

  @Override
  public void close() {
    evictors.shutdownNow();
    connections.destroy();
  }
}
