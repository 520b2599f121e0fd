package io.tidemark.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidemark.Publisher;
import io.tidemark.client.Integration;
import io.tidemark.client.Tidemark;
import io.tidemark.client.codec.ObjectCodec;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.publisher.Outbox;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Fallback;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Makes Tidemark the application's {@code CacheManager}, unless {@code spring.cache.type} is {@code
 * none}.
 */
@AutoConfiguration(
    beforeName = {
      "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
      "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration"
    },
    afterName = {
      "org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration",
      "org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration"
    })
@Conditional(TidemarkAutoConfiguration.CachingIsOn.class)
@EnableConfigurationProperties(TidemarkProperties.class)
@Import({AnnotationConfiguration.class, HealthConfiguration.class, JCacheConfiguration.class})
public final class TidemarkAutoConfiguration {
  private static final Logger LOG = LoggerFactory.getLogger(TidemarkAutoConfiguration.class);
  private static final String MANAGER = "tidemarkCacheManager";

  TidemarkAutoConfiguration() {}

  /** The name that Boot's own manager has, for code that asks for it. */
  @Bean
  static BeanFactoryPostProcessor tidemarkCacheManagerAlias() {
    return beans -> {
      if (beans.containsBean("cacheManager")) {
        LOG.warn(
            "The application has a cacheManager of its own. Only annotations that name {} use Tidemark",
            MANAGER);
      } else {
        beans.registerAlias(MANAGER, "cacheManager");
      }
    };
  }

  @Bean
  static Shutdown tidemarkShutdown() {
    return new Shutdown();
  }

  @Bean
  static ExecutorLineage tidemarkExecutorLineage(ConfigurableListableBeanFactory beans) {
    return new ExecutorLineage(beans);
  }

  @Bean(destroyMethod = "")
  Tidemark tidemark(
      Shutdown shutdown,
      TidemarkProperties properties,
      ObjectProvider<Publisher> publisher,
      ObjectProvider<MeterBinding> meters,
      ObjectProvider<TidemarkCustomizer> customizers) {
    Tidemark.Builder client =
        Tidemark.builder()
            .redisTimeout(properties.redisTimeout())
            .maxStaleness(properties.maxStaleness());
    if (!properties.inMemory()) {
      client.redis(required("redis", properties.redis()));
      publisher.ifAvailable(client::publisher);
    }
    if (!properties.inMemory() || StringUtils.hasText(properties.namespace())) {
      client.namespace(required("namespace", properties.namespace()));
    }
    meters.ifAvailable(binding -> binding.bind(client));
    customizers.orderedStream().forEach(customizer -> customizer.customize(client));
    Tidemark tidemark = properties.inMemory() ? client.buildInMemory() : client.build();
    shutdown.add(tidemark::close);
    return tidemark;
  }

  @Bean(MANAGER)
  @Fallback
  TidemarkCacheManager tidemarkCacheManager(Caches caches) {
    return new TidemarkCacheManager(caches);
  }

  @Bean
  Caches tidemarkCaches(
      BeanFactory beans,
      Tidemark tidemark,
      TidemarkProperties properties,
      Environment environment,
      ObjectProvider<Publisher> publisher,
      ObjectProvider<DataSource> dataSource,
      ObjectProvider<MeterBinding> meters) {
    if (properties.evictionTimeout().toMillis() < 1) {
      throw new IllegalArgumentException("tidemark.eviction-timeout must be at least 1ms");
    }
    Integration integration = new Integration(tidemark);
    Transactions transactions = new Transactions(integration);
    JdbcOutbox outbox = null;
    if (properties.outbox() && !properties.inMemory()) {
      if (dataSource.getIfUnique() == null) {
        throw new IllegalStateException("tidemark.outbox needs one DataSource, or a primary one");
      }
      outbox =
          new JdbcOutbox(
              Outbox.forNamespace(required("namespace", properties.namespace()))
                  .withSource(source(environment)),
              dataSource.getObject());
    }
    boolean publishes = properties.inMemory() || publisher.getIfAvailable() != null;
    Evictions evictions =
        new Evictions(integration, transactions, publishes, outbox, properties.evictionTimeout());
    // An application that comes from RedisCacheManager may rely on its TTL for freshness.
    Duration formerTtl =
        Binder.get(environment)
            .bind("spring.cache.redis.time-to-live", Duration.class)
            .orElse(Duration.ZERO);
    ObjectCodec objects = new ObjectCodec(Projections.surrogates(beans));
    properties.valueTypes().forEach(objects::allow);
    // Now, since no bean can be looked up once the application is shutting down.
    MeterBinding binding = meters.getIfAvailable();
    return new Caches(
        new Services(tidemark, integration, objects, transactions, evictions),
        properties,
        properties
            .defaults()
            .over(
                TidemarkProperties.CacheOptions.withTtl(
                    formerTtl.toMillis() > 0 ? formerTtl : null)),
        binding == null ? cache -> {} : binding::bind);
  }

  @Bean
  SmartInitializingSingleton tidemarkTransactionFollower(Caches caches, ListableBeanFactory beans) {
    return () ->
        beans.getBeansOfType(PlatformTransactionManager.class).values().stream()
            .filter(ConfigurableTransactionManager.class::isInstance)
            .distinct()
            .forEach(
                manager ->
                    caches
                        .services
                        .transactions()
                        .follow((ConfigurableTransactionManager) manager));
  }

  @Bean
  WarmUp tidemarkWarmUp(ObjectProvider<CacheWarmer> warmers, TidemarkProperties properties) {
    return new WarmUp(warmers, properties.warmUpTimeout());
  }

  private static String source(Environment environment) {
    return environment.getProperty("spring.application.name", "spring");
  }

  private static String required(String name, @Nullable String value) {
    if (value == null || value.isBlank()) {
      throw new IllegalStateException(
          "tidemark.%s is not set; in tests that have no servers, set tidemark.in-memory=true"
              .formatted(name));
    }
    return value.strip();
  }

  @Configuration(proxyBeanMethods = false)
  @Conditional(KafkaIsSet.class)
  static class Kafka {
    @Bean(destroyMethod = "")
    @ConditionalOnMissingBean(Publisher.class)
    InvalidationPublisher tidemarkPublisher(
        Shutdown shutdown, TidemarkProperties properties, Environment environment) {
      InvalidationPublisher publisher =
          InvalidationPublisher.builder()
              .namespace(required("namespace", properties.namespace()))
              .source(source(environment))
              .properties(properties.kafkaProperties())
              .kafka(String.join(",", properties.kafka()))
              .build();
      shutdown.add(publisher::close);
      return publisher;
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
  static class Meters {
    @Bean
    MeterBinding tidemarkMeters(ObjectProvider<MeterRegistry> registry) {
      return new MeterBinding(registry.getIfUnique());
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(
      name = {"org.hibernate.Session", "org.springframework.orm.jpa.EntityManagerHolder"})
  static class Hibernate {
    @Bean
    static SecondLevelCache tidemarkSecondLevelCache() {
      return new SecondLevelCache();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "jakarta.servlet.Filter")
  static class Servlet {
    @Bean
    RequestStart tidemarkRequestStart(ObjectProvider<Caches> caches) {
      return new RequestStart(
          SingletonSupplier.of(() -> caches.getObject().services.transactions()));
    }
  }

  static final class CachingIsOn implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return !context
          .getEnvironment()
          .getProperty("spring.cache.type", "")
          .strip()
          .equalsIgnoreCase("none");
    }
  }

  static final class KafkaIsSet implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      Binder binder = Binder.get(context.getEnvironment());
      return !binder.bind("tidemark.in-memory", Boolean.class).orElse(false)
          && binder.bind("tidemark.kafka", Bindable.listOf(String.class)).orElse(List.of()).stream()
              .anyMatch(StringUtils::hasText);
    }
  }
}
