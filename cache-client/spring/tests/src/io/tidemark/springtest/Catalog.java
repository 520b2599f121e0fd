package io.tidemark.springtest;

import io.tidemark.spring.CacheTags;
import io.tidemark.spring.InvalidateTags;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Every form of annotated method. */
class Catalog {
  record Query(String text, int page) {}

  private final Source source;

  Catalog(Source source) {
    this.source = source;
  }

  @Cacheable("products")
  public Product find(long id) {
    return source.read(id);
  }

  @Cacheable(cacheNames = "products", sync = true)
  public Product findSync(long id) {
    return source.read(id);
  }

  @Cacheable("products")
  public Optional<Product> findOptional(long id) {
    return Optional.ofNullable(source.read(id));
  }

  @Cacheable("products")
  public List<Product> findAll() {
    return Stream.of(source.read(1)).toList();
  }

  @Cacheable("products")
  public Map<String, List<Product>> search(String language, Query query) {
    return Map.of(query.text(), List.of(source.read(1)));
  }

  @Cacheable(cacheNames = "products", condition = "#id > 0", unless = "#result?.name() == 'draft'")
  public Product findPublished(long id) {
    return source.read(id);
  }

  @Cacheable("products")
  public Product findOrThrow(long id) throws IOException {
    source.read(id);
    throw new IOException("declared");
  }

  @Cacheable(cacheNames = "products", key = "#p1", unless = "#result.name == #refused")
  public Product findUnless(String refused, long id) {
    return source.read(id);
  }

  @Cacheable("products")
  public String describe(long id) {
    return source.read(id).name();
  }

  @Cacheable({"first", "second"})
  public Product findInTwo(long id) {
    return source.read(id);
  }

  @Cacheable("tagged")
  @CacheTags({"product:#{#id}", "'category:' + #result.category", "catalog"})
  public Product findTagged(long id) {
    return source.read(id);
  }

  @CacheTags("row:#{#id}")
  public Product findUncached(long id) {
    return source.read(id);
  }

  @Cacheable("refreshed")
  @CacheTags("product:#{#id}")
  public Product findRefreshed(long id) {
    return source.read(id);
  }

  @Cacheable("tagged")
  @CacheTags("product:#{#misspelt}")
  public Product findMistagged(long id) {
    return source.read(id);
  }

  @Cacheable(cacheNames = "computed", key = "#key")
  public String compute(String key, Supplier<String> body) {
    return body.get();
  }

  @Cacheable(cacheNames = "products", key = "#id")
  public Product findThrough(long id, Supplier<Product> body) {
    return body.get();
  }

  @Cacheable(cacheNames = "async", key = "#key")
  @CacheTags("name:#{#result}")
  public CompletableFuture<String> future(String key, Supplier<CompletableFuture<String>> body) {
    return body.get();
  }

  @Cacheable(cacheNames = "async", key = "#key", unless = "#result == 'draft'")
  @CacheTags("name:#{#result}")
  public Mono<String> mono(String key, Mono<String> body) {
    return body;
  }

  @Cacheable(cacheNames = "async", key = "#key")
  public Mono<String> monoOf(String key, Supplier<Mono<String>> body) {
    return body.get();
  }

  @Cacheable("async")
  public Flux<Product> flux(long id) {
    return Flux.defer(() -> Flux.just(source.read(id), source.rows.get(id)));
  }

  @CacheEvict(cacheNames = "async", key = "#key")
  public Mono<String> evictAfter(String key, Mono<String> body) {
    return body;
  }

  @CacheEvict(cacheNames = "async", key = "#key")
  public CompletableFuture<String> evictAfter(String key, CompletableFuture<String> body) {
    return body;
  }

  @CachePut(cacheNames = "products", key = "#result.id")
  public Product save(Supplier<Product> body) {
    return body.get();
  }

  @CachePut(cacheNames = "tagged", key = "#id")
  public Product saveUntagged(long id, String name) {
    return source.write(id, name);
  }

  @CachePut(cacheNames = "tagged", key = "#id")
  @CacheTags("product:#{#id}")
  public Product saveTagged(long id, String name) {
    return source.write(id, name);
  }

  @CachePut(cacheNames = "computed", key = "#key")
  public String saveComputed(String key, String value) {
    return value;
  }

  @CachePut(cacheNames = "computed", key = "#key")
  public String saveComputed(String key, Supplier<String> body) {
    return body.get();
  }

  @CachePut(cacheNames = "computed", key = "#key")
  @InvalidateTags("#tag")
  public String saveAndInvalidate(String key, String tag) {
    return "put";
  }

  @CacheEvict(cacheNames = "products", key = "#id")
  public void evict(long id, Runnable body) {
    body.run();
  }

  @CacheEvict(cacheNames = "products", key = "#id", beforeInvocation = true)
  public void evictBefore(long id, Runnable body) {
    body.run();
  }

  @CacheEvict(cacheNames = "tagged")
  public void evictTagged(long id) {}

  @CacheEvict(
      cacheNames = {"products", "tagged"},
      allEntries = true)
  public void evictAll() {}

  @InvalidateTags("#tags")
  public void invalidate(String... tags) {}

  @Caching(
      cacheable = @Cacheable(cacheNames = "products", key = "#id"),
      put = @CachePut(cacheNames = "first", key = "#id", condition = "#copy"),
      evict = @CacheEvict(cacheNames = "computed", allEntries = true))
  public Product findCopyAndEvict(long id, boolean copy) {
    return source.read(id);
  }
}
