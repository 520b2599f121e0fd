package io.tidemark.bench.contender;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.spring.CurrentLoad;
import io.tidemark.spring.InvalidateTags;
import io.tidemark.spring.TidemarkAutoConfiguration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * One {@code @Cacheable} method, called through Spring's proxy, on each cache manager. Caffeine has
 * a size and a TTL, and Spring Data Redis is tuned as in {@link SpringReader}.
 */
public final class AnnotatedReader implements Reader, Writer {
  private static final String CACHE = "annotated";

  /** A mutable value. */
  public static final class Basket {
    public final List<Line> lines = new ArrayList<>();
  }

  /** One item in a {@link Basket}. */
  public record Line(String sku, int quantity) {}

  /** The application's bean. */
  public static class Products {
    private final Source source;
    private final boolean tags;

    Products(Source source, boolean tags) {
      this.source = source;
      this.tags = tags;
    }

    @Cacheable(CACHE)
    public String find(String key) {
      Source.Row row = source.read(key);
      if (tags) {
        CurrentLoad.get().tag(row.tags());
      }
      return row.value();
    }

    /** A bean that a caller could change, so that each gets a copy. */
    @Cacheable("baskets")
    public Basket basket(int lines) {
      Basket basket = new Basket();
      IntStream.range(0, lines).forEach(line -> basket.lines.add(new Line("sku-" + line, line)));
      return basket;
    }

    @InvalidateTags("product:#{#p0}")
    public void reprice(String key) {}

    @CachePut(CACHE)
    public String save(String key) {
      return source.read(key).value();
    }

    @CacheEvict(CACHE)
    public void change(String key) {}
  }

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  static class Plain {}

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  @ImportAutoConfiguration(TidemarkAutoConfiguration.class)
  static class WithStarter {}

  private final AnnotationConfigApplicationContext context;
  private final Products products;

  private AnnotatedReader(
      AnnotationConfigApplicationContext context, Source source, Class<?> configuration) {
    this.context = context;
    context.register(configuration);
    context.registerBean(
        Products.class, () -> new Products(source, configuration == WithStarter.class));
    context.refresh();
    this.products = context.getBean(Products.class);
  }

  /** {@code kafka} is null for a service that only reads. */
  public static AnnotatedReader tidemark(
      String redis, @Nullable String kafka, CacheSpec spec, Source source) {
    Map<String, Object> properties =
        new HashMap<>(
            Map.of(
                "tidemark.redis",
                redis,
                "tidemark.namespace",
                Servers.NAMESPACE,
                "tidemark.defaults.ttl",
                spec.ttl().toString(),
                "tidemark.defaults.local-max-entries",
                spec.localEntries()));
    if (kafka != null) {
      properties.put("tidemark.kafka", kafka);
    }
    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("bench", properties));
    return new AnnotatedReader(context, source, WithStarter.class);
  }

  static AnnotatedReader caffeine(CacheSpec spec, Source source) {
    CaffeineCacheManager manager = new CaffeineCacheManager();
    manager.setCaffeine(
        Caffeine.newBuilder().maximumSize(spec.localEntries()).expireAfterWrite(spec.ttl()));
    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    context.registerBean(CacheManager.class, () -> manager);
    return new AnnotatedReader(context, source, Plain.class);
  }

  public static AnnotatedReader redis(String redis, CacheSpec spec, Source source) {
    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    context.registerBean(
        LettuceConnectionFactory.class,
        () ->
            new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(redis)));
    context.registerBean(
        CacheManager.class,
        () ->
            SpringReader.manager(
                context.getBean(LettuceConnectionFactory.class), spec, /* locking= */ false));
    return new AnnotatedReader(context, source, Plain.class);
  }

  public Products products() {
    return products;
  }

  @Override
  public String get(String key) {
    return products.find(key);
  }

  @Override
  public Map<String, String> getAll(List<String> keys) {
    return keys.stream().collect(Collectors.toMap(key -> key, this::get));
  }

  @Override
  public @Nullable String getIfPresent(String key) {
    return requireNonNull(context.getBean(CacheManager.class).getCache(CACHE))
        .get(key, String.class);
  }

  @Override
  public CompletableFuture<?> invalidate(String key) {
    products.change(key);
    return CompletableFuture.completedFuture(key);
  }

  @Override
  public void close() {
    context.close();
  }
}
