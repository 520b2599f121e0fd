package io.tidemark.differential.harness;

import static java.util.stream.Collectors.joining;

import io.tidemark.client.Tidemark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheManager;

/** An application's running instances on one side. */
final class Deployment {
  private static final Pattern BASIC =
      Pattern.compile(
          ".*\\.(Aop|Cache|TaskExecution|ConfigurationProperties|Lifecycle|ApplicationAvailability"
              + "|Reactor|Transaction|TransactionManagerCustomization)AutoConfiguration");
  private static final Pattern JPA =
      Pattern.compile(
          ".*\\.(DataSource|JdbcTemplate|HibernateJpa|JpaRepositories)AutoConfiguration");

  final Side side;
  final Source source = new Source();
  final List<ConfigurableApplicationContext> instances = new ArrayList<>();

  private final Application.Recipe recipe;
  private final String database = "jdbc:h2:mem:" + UUID.randomUUID();

  Deployment(Side side, Application.Recipe recipe) {
    this.side = side;
    this.recipe = recipe;
    // Without a cache, a second instance would be the same as the first.
    int count = side == Side.UNCACHED ? 1 : recipe.instances();
    while (instances.size() < count) {
      instances.add(start());
    }
    instances.forEach(this::awaitReady);
  }

  ConfigurableApplicationContext start() {
    Class<?> caching =
        switch (side) {
          case REDIS -> OnRedis.class;
          case UNCACHED -> Uncached.class;
          case BOOT, TIDEMARK -> AutoConfigured.class;
        };
    return new SpringApplicationBuilder(recipe.beans().toArray(Class<?>[]::new))
        .sources(caching, Boot.class)
        .web(WebApplicationType.NONE)
        .bannerMode(Banner.Mode.OFF)
        .logStartupInfo(false)
        .registerShutdownHook(false)
        .initializers(context -> context.getBeanFactory().registerSingleton("source", source))
        .properties(
            "spring.autoconfigure.exclude=" + unusedAutoConfigurations(),
            "spring.datasource.url=" + database,
            "spring.jpa.hibernate.ddl-auto=" + (instances.isEmpty() ? "create" : "none"),
            "spring.jpa.properties.hibernate.generate_statistics=true")
        .properties(recipe.properties().toArray(String[]::new))
        .run();
  }

  void awaitReady(ConfigurableApplicationContext instance) {
    if (side == Side.TIDEMARK) {
      Awaitility.await()
          .pollInterval(Duration.ofMillis(10))
          .until(() -> !instance.getBean(Tidemark.class).health().blind());
    }
  }

  /** Leaving out the rest of Boot makes an instance start in a fraction of a second. */
  private String unusedAutoConfigurations() {
    return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
        .filter(name -> !(name.startsWith("io.tidemark.") && side == Side.TIDEMARK))
        .filter(name -> !BASIC.matcher(name).matches())
        .filter(name -> !(recipe.jpa() && JPA.matcher(name).matches()))
        .collect(joining(","));
  }

  @EnableAutoConfiguration
  @AutoConfigurationPackage(basePackages = "io.tidemark.differential.model")
  static class Boot {}

  @EnableCaching
  static class AutoConfigured {}

  /** By default it uses the JDK's serialisation, and has written to Redis when a call returns. */
  @EnableCaching
  static class OnRedis {
    @Bean
    CacheManager redisCacheManager() {
      return RedisCacheManager.create(Servers.get().referenceRedis());
    }
  }

  /** The annotations are off. The manager is there for code that asks for one. */
  static class Uncached {
    @Bean
    CacheManager noCacheManager() {
      return new NoOpCacheManager();
    }
  }
}
