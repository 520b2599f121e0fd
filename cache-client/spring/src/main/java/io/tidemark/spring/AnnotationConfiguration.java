package io.tidemark.spring;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Role;

/** Puts our advice on annotated methods, if {@code @EnableCaching} is there. */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
@ConditionalOnBean(name = "cacheInterceptor")
class AnnotationConfiguration {
  /** Spring's advisor takes the primary interceptor. */
  @Bean
  @Primary
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  TidemarkInterceptor tidemarkInterceptor(
      @Qualifier("cacheInterceptor") CacheInterceptor replaced,
      ConfigurableListableBeanFactory beans) {
    return new TidemarkInterceptor(replaced, beans);
  }

  /** Of the lowest precedence, and registered after the advisor for transactions, so inside it. */
  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  Advisor tidemarkWriteAdvisor(TidemarkInterceptor interceptor) {
    MethodInterceptor advice = interceptor::invokeInside;
    return new StaticMethodMatcherPointcutAdvisor(advice) {
      @Override
      public boolean matches(Method method, Class<?> targetClass) {
        return interceptor.needsInnerAdvice(method, targetClass);
      }
    };
  }
}
