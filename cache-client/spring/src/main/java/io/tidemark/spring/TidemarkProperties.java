package io.tidemark.spring;

import io.tidemark.client.CacheBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code tidemark}.
 *
 * @param redis The region's Redis, as redis://user:password@host:port/database. It may be
 *     standalone, a Sentinel or any node of a Cluster.
 * @param kafka Kafka's bootstrap servers. A service that never evicts or puts needs none.
 * @param namespace The name shared by the services whose tags these are, and by their invalidators.
 * @param inMemory For tests: cache in this process alone, and connect to nothing.
 * @param outbox Write a transaction's evictions to the outbox table of the primary DataSource.
 * @param kafkaProperties Properties of Kafka's producer, such as those for SASL and TLS.
 * @param redisTimeout How long Redis may take before a read goes on without it.
 * @param maxStaleness No read returns a value invalidated longer ago than this.
 * @param evictionTimeout How long an eviction's caller waits for Kafka before it gets an exception.
 * @param warmUpTimeout How long the CacheWarmer beans together may delay readiness.
 * @param valueTypes Classes to read from Redis besides those that cached methods declare, and those
 *     that this instance has cached itself.
 * @param defaults Options of every cache.
 * @param caches Options of single caches, by name.
 */
@ConfigurationProperties(prefix = "tidemark", ignoreUnknownFields = false)
public record TidemarkProperties(
    @Nullable String redis,
    @DefaultValue List<String> kafka,
    @Nullable String namespace,
    @DefaultValue("false") boolean inMemory,
    @DefaultValue("false") boolean outbox,
    @DefaultValue Map<String, String> kafkaProperties,
    @DefaultValue("500ms") Duration redisTimeout,
    @DefaultValue("15s") Duration maxStaleness,
    @DefaultValue("5s") Duration evictionTimeout,
    @DefaultValue("1m") Duration warmUpTimeout,
    @DefaultValue List<Class<?>> valueTypes,
    @DefaultValue CacheOptions defaults,
    @DefaultValue Map<String, CacheOptions> caches) {

  /** Leaves out the addresses and Kafka's properties, which can hold passwords. */
  @Override
  public String toString() {
    return "TidemarkProperties[namespace=" + namespace + "]";
  }

  /** An environment variable loses a name's case, and a property file most of its punctuation. */
  CacheOptions optionsOf(String cache) {
    String relaxed = relaxed(cache);
    CacheOptions options = caches.getOrDefault(cache, CacheOptions.withTtl(null));
    for (Map.Entry<String, CacheOptions> entry : caches.entrySet()) {
      String name = entry.getKey();
      if (name.equals(relaxed) || (!caches.containsKey(cache) && relaxed(name).equals(relaxed))) {
        options = options.over(entry.getValue());
      }
    }
    return options;
  }

  private static String relaxed(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  /**
   * A cache's options.
   *
   * @param ttl The longest that a value lives. Default: 10m.
   * @param absentTtl The same for a null or empty result. Default: 30s, or ttl if shorter.
   * @param localTtl How long L1 keeps a value before asking Redis again. Default: until it expires.
   * @param jitter Shortens each TTL at random by up to this fraction. Default: 0.2.
   * @param earlyRefresh Whether one caller reloads a busy key shortly before it expires. Default:
   *     true.
   * @param staleWhileRevalidate For this long after a value expires, return it and reload it in the
   *     background.
   * @param staleIfError For this long after a value expires, return it if its reload fails.
   * @param localMaxEntries Bounds L1 by count. With 0 there is no L1.
   * @param localMaxSize Bounds L1 by the values' encoded size. Default: 32MB.
   * @param maxValueSize A value that encodes to more stays out of Redis. Default: 4MB.
   * @param copyOnRead Give each caller an object of its own, which it is free to change. Default:
   *     for every value that is not deeply immutable.
   * @param serveWhileBlind Keep serving until the TTL while invalidations cannot arrive.
   * @param maxConcurrentLoads How many of the cache's methods may run at once. Default: 128.
   * @param loadTimeout How long a cached method may run before it is interrupted. Default: 30s.
   * @param audit The fraction of hits that are checked against the source. Default: 0.
   * @param showKeys Let keys that are only read appear in metrics, status and logs. Default: false.
   * @param version Change it when a release changes what the values mean or which tags they have.
   */
  public record CacheOptions(
      @Nullable Duration ttl,
      @Nullable Duration absentTtl,
      @Nullable Duration localTtl,
      @Nullable Double jitter,
      @Nullable Boolean earlyRefresh,
      @Nullable Duration staleWhileRevalidate,
      @Nullable Duration staleIfError,
      @Nullable Long localMaxEntries,
      @Nullable DataSize localMaxSize,
      @Nullable DataSize maxValueSize,
      @Nullable Boolean copyOnRead,
      @Nullable Boolean serveWhileBlind,
      @Nullable Integer maxConcurrentLoads,
      @Nullable Duration loadTimeout,
      @Nullable Double audit,
      @Nullable Boolean showKeys,
      @Nullable String version) {

    static CacheOptions withTtl(@Nullable Duration ttl) {
      return new CacheOptions(
          ttl, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
          null, null);
    }

    /** These options, and those of {@code base} where none is set. */
    CacheOptions over(CacheOptions base) {
      boolean bounded = localMaxEntries != null || localMaxSize != null;
      return new CacheOptions(
          or(ttl, base.ttl),
          or(absentTtl, base.absentTtl),
          or(localTtl, base.localTtl),
          or(jitter, base.jitter),
          or(earlyRefresh, base.earlyRefresh),
          or(staleWhileRevalidate, base.staleWhileRevalidate),
          or(staleIfError, base.staleIfError),
          bounded ? localMaxEntries : base.localMaxEntries,
          bounded ? localMaxSize : base.localMaxSize,
          or(maxValueSize, base.maxValueSize),
          or(copyOnRead, base.copyOnRead),
          or(serveWhileBlind, base.serveWhileBlind),
          or(maxConcurrentLoads, base.maxConcurrentLoads),
          or(loadTimeout, base.loadTimeout),
          or(audit, base.audit),
          or(showKeys, base.showKeys),
          or(version, base.version));
    }

    <K, V> CacheBuilder<K, V> applyTo(CacheBuilder<K, V> cache) {
      set(ttl, cache::ttl);
      set(absentTtl, cache::absentTtl);
      set(localTtl, cache::localTtl);
      set(jitter, cache::jitter);
      set(earlyRefresh, cache::earlyRefresh);
      // Zero turns off for one cache what the defaults turn on.
      set(
          staleWhileRevalidate,
          window -> window.isZero() ? cache : cache.staleWhileRevalidate(window));
      set(staleIfError, window -> window.isZero() ? cache : cache.staleIfError(window));
      set(localMaxEntries, cache::localMaxEntries);
      set(localMaxSize, size -> cache.localMaxBytes(size.toBytes()));
      set(
          maxValueSize,
          size -> cache.maxValueBytes((int) Math.min(size.toBytes(), Integer.MAX_VALUE)));
      set(serveWhileBlind, on -> on ? cache.serveWhileBlind() : cache);
      set(maxConcurrentLoads, cache::maxConcurrentLoads);
      set(loadTimeout, cache::loadTimeout);
      set(audit, cache::audit);
      set(showKeys, on -> on ? cache.showKeys() : cache);
      set(copyOnRead, copy -> cache.copyOnRead(copy));
      set(version, cache::version);
      return cache;
    }

    private static <T> void set(@Nullable T value, Function<T, ?> option) {
      if (value != null) {
        var unused = option.apply(value);
      }
    }

    private static <T> @Nullable T or(@Nullable T value, @Nullable T fallback) {
      return value != null ? value : fallback;
    }
  }
}
