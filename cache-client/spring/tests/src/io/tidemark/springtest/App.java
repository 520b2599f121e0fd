package io.tidemark.springtest;

import io.tidemark.spring.TidemarkAutoConfiguration;
import java.util.List;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** One running instance of an application. */
record App(ConfigurableApplicationContext context) implements AutoCloseable {
  /** Only what a test needs of Boot's auto-configuration, which takes seconds in full. */
  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  @ImportAutoConfiguration({AopAutoConfiguration.class, TidemarkAutoConfiguration.class})
  @Import(Catalog.class)
  static class Shop {}

  static App inMemory(Source source, Class<?>... more) {
    return start(source, List.of("tidemark.in-memory=true"), more);
  }

  static App start(Source source, List<String> properties, Class<?>... more) {
    return new App(
        new SpringApplicationBuilder(Shop.class)
            .sources(more)
            .web(WebApplicationType.NONE)
            .registerShutdownHook(false)
            .properties("spring.main.banner-mode=off", "logging.level.root=warn")
            .initializers(context -> context.getBeanFactory().registerSingleton("source", source))
            .run(properties.stream().map(property -> "--" + property).toArray(String[]::new)));
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  Catalog catalog() {
    return bean(Catalog.class);
  }

  Cache cache(String name) {
    return bean(CacheManager.class).getCache(name);
  }

  @Override
  public void close() {
    context.close();
  }
}
