package io.tidemark.differential.wiring;

import io.tidemark.differential.harness.Source;
import io.tidemark.spring.CacheTags;
import io.tidemark.spring.InvalidateTags;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** An ordinary cached service, for the applications that differ in their wiring. */
@CacheConfig(cacheNames = "products")
class Products {
  @Autowired private Source source;

  @Cacheable
  public String find(int id) {
    return source.read(id);
  }

  @Cacheable(key = "#id")
  public String compute(int id, Supplier<String> body) {
    return source.loaded(body.get());
  }

  @Cacheable(sync = true)
  public String findWithSync(int id) {
    return source.read(id);
  }

  @Cacheable("taggedProducts")
  @CacheTags("product:#{#id}")
  public String findTagged(int id) {
    return source.read(id);
  }

  @Cacheable("taggedProducts")
  @CacheTags("product:#{#id}")
  public CompletableFuture<String> findLater(int id) {
    return CompletableFuture.completedFuture(source.read(id));
  }

  @CachePut(key = "#id")
  public String save(int id, String name) {
    source.write(id, name);
    return name;
  }

  @CacheEvict(key = "#id")
  public void rename(int id, String name) {
    source.write(id, name);
  }

  @CacheEvict(allEntries = true)
  public void renameAndClear(int id, String name) {
    source.write(id, name);
  }

  @InvalidateTags("product:#{#id}")
  public void renameByTag(int id, String name) {
    source.write(id, name);
  }
}
