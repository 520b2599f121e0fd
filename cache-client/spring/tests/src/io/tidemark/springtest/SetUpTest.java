package io.tidemark.springtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.spring.CacheWarmer;
import io.tidemark.spring.TidemarkCacheManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;

@Timeout(30)
class SetUpTest {
  private final Source source = new Source();

  @Test
  void theTestsRunOnTheBootThatTheBuildNames() {
    assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot.version"));
  }

  @Test
  void aMistakeInThePropertiesIsNamed() {
    assertThatThrownBy(() -> App.start(source, List.of()))
        .hasStackTraceContaining("tidemark.redis is not set");
    assertThatThrownBy(() -> start("tidemark.caches.products.tll=1s"))
        .hasStackTraceContaining("tidemark.caches.products.tll");
    assertThatThrownBy(() -> start("tidemark.caches.products.local-ttl=1h"))
        .hasStackTraceContaining("in the cache \"products\", localTtl");
  }

  @Test
  void aCachesOptionsComeBeforeTheDefaults() {
    try (App app =
        start(
            "spring.cache.redis.time-to-live=1ms",
            "tidemark.caches.tagged.ttl=1h",
            "tidemark.defaults.copy-on-read=true")) {
      source.write(1, "v1");
      assertThat(app.catalog().findTagged(1)).isNotSameAs(app.catalog().findTagged(1));
      app.catalog().find(1);
      source.write(1, "v2");

      Caller.until(() -> app.catalog().find(1).name().equals("v2"));
      assertThat(app.catalog().findTagged(1).name()).isEqualTo("v1");
    }
  }

  @Test
  void aCacheGetsItsOptionsHoweverItsNameIsSpelt() {
    try (App app =
        start(
            "tidemark.caches.userProfile:byId.local-max-entries=0",
            "tidemark.caches.order-lines.local-max-entries=0")) {
      for (String name : List.of("userProfile:byId", "orderLines", "other")) {
        app.cache(name).get("key", () -> "value");
        assertThat(app.cache(name).get("key") != null).as(name).isEqualTo(name.equals("other"));
      }
    }
  }

  @Test
  void thePropertiesHaveMetadata() throws IOException {
    StringBuilder all = new StringBuilder();
    for (var file :
        Collections.list(
            getClass()
                .getClassLoader()
                .getResources("META-INF/spring-configuration-metadata.json"))) {
      try (var in = file.openStream()) {
        all.append(new String(in.readAllBytes(), UTF_8));
      }
    }
    assertThat(
            Stream.of(
                "tidemark.redis",
                "tidemark.defaults.ttl",
                "tidemark.caches",
                "The longest that a value lives"))
        .allMatch(text -> all.indexOf(text) >= 0);
  }

  static class Warmed {
    @Bean
    CacheWarmer broken() {
      return () -> Files.size(Path.of("absent"));
    }

    @Bean
    CacheWarmer products(Catalog catalog) {
      return () -> catalog.find(1);
    }

    @Bean
    ApplicationListener<ApplicationReadyEvent> onReady(Source source) {
      return ready -> source.write(2, "reads when ready: " + source.reads);
    }
  }

  @Test
  void warmersRunBeforeReadinessAndCannotPreventIt() {
    try (App app = App.inMemory(source, Warmed.class)) {
      assertThat(source.rows.get(2L).name()).isEqualTo("reads when ready: 1");
      assertThat(app.cache("products").get(1L)).isNotNull();
    }
    Gate gate = source.holdNextRead();
    App.start(
            source,
            List.of("tidemark.in-memory=true", "tidemark.warm-up-timeout=50ms"),
            Warmed.class)
        .close();
    gate.open();
  }

  static class Migrating implements CachingConfigurer {
    @Bean("cacheManager")
    CacheManager former() {
      return new ConcurrentMapCacheManager();
    }

    @Override
    public KeyGenerator keyGenerator() {
      return (target, method, arguments) -> "key " + arguments[0];
    }
  }

  static class Moved {
    @Cacheable(cacheNames = "moved", cacheManager = "tidemarkCacheManager")
    public String find(long id, String value) {
      return value;
    }

    @Caching(
        evict = {
          @CacheEvict(cacheNames = "moved", cacheManager = "tidemarkCacheManager"),
          @CacheEvict("products")
        })
    public void evict(long id) {}
  }

  @Test
  void anotherManagerAndAKeyGeneratorKeepWorking() {
    try (App app = App.inMemory(source, Migrating.class, Moved.class)) {
      Cache moved = app.bean(TidemarkCacheManager.class).getCache("moved");
      app.catalog().find(1);
      app.bean(Moved.class).find(1, "value");
      assertThat(app.cache("products").getNativeCache()).isInstanceOf(Map.class);
      assertThat(app.cache("products").get("key 1")).isNotNull();
      assertThat(moved.get("key 1")).isNotNull();

      app.bean(Moved.class).evict(1);

      assertThat(app.cache("products").get("key 1")).isNull();
      assertThat(moved.get("key 1")).isNull();
    }
  }

  private App start(String... properties) {
    return App.start(
        source,
        Stream.concat(Stream.of("tidemark.in-memory=true"), Stream.of(properties)).toList());
  }
}
