package io.tidemark.spring;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Properties;
import java.util.stream.StreamSupport;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.spi.CachingProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * The JCache manager that Boot makes only together with a Spring manager of its own. Applications
 * hand it to Hibernate, for its second-level cache.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "javax.cache.Caching")
@Conditional(JCacheConfiguration.HasProvider.class)
class JCacheConfiguration {
  /** Where Boot 3 and Boot 4 have their customizers. */
  private static final List<String> PACKAGES =
      List.of(
          "org.springframework.boot.autoconfigure.cache.",
          "org.springframework.boot.cache.autoconfigure.");

  /** Lazy, since some libraries bring a provider that the application never uses. */
  @Bean
  @Lazy
  @ConditionalOnMissingBean
  CacheManager jCacheCacheManager(ApplicationContext context) throws IOException {
    String name = context.getEnvironment().getProperty("spring.cache.jcache.provider");
    String config = context.getEnvironment().getProperty("spring.cache.jcache.config");
    CachingProvider provider =
        StringUtils.hasText(name) ? Caching.getCachingProvider(name) : Caching.getCachingProvider();
    Properties properties = new Properties();
    customize(context, "JCachePropertiesCustomizer", properties, Properties.class);
    CacheManager manager =
        provider.getCacheManager(
            StringUtils.hasText(config) ? context.getResource(config).getURI() : null,
            context.getClassLoader(),
            properties);
    customize(context, "JCacheManagerCustomizer", manager, CacheManager.class);
    return manager;
  }

  private static <T> void customize(
      ApplicationContext context, String kind, T target, Class<T> type) {
    for (String place : PACKAGES) {
      if (ClassUtils.isPresent(place + kind, context.getClassLoader())) {
        Class<?> customizer = ClassUtils.resolveClassName(place + kind, context.getClassLoader());
        Method customize = ClassUtils.getMethodIfAvailable(customizer, "customize", type);
        if (customize != null) {
          ReflectionUtils.makeAccessible(customize);
          context
              .getBeanProvider(customizer)
              .orderedStream()
              .forEach(bean -> ReflectionUtils.invokeMethod(customize, bean, target));
        }
      }
    }
  }

  /** As Boot decides: a provider is named, or there is exactly one. */
  static final class HasProvider implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return ClassUtils.isPresent("javax.cache.Caching", context.getClassLoader())
          && (context.getEnvironment().containsProperty("spring.cache.jcache.provider")
              || StreamSupport.stream(Caching.getCachingProviders().spliterator(), false).count()
                  == 1);
    }
  }
}
