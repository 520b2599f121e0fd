package io.tidemark.differential.wiring;

import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheManagerProxy;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

/** Ways in which applications and libraries wrap the cache manager. */
final class Wrappers {
  private Wrappers() {}

  static class TransactionAware {
    @Bean
    @Primary
    CacheManager cacheManager(CacheManager target) {
      return new TransactionAwareCacheManagerProxy(target);
    }
  }

  static class JdkProxy extends EveryManager {
    @Override
    Object wrap(CacheManager manager) {
      return proxy(manager, false);
    }
  }

  static class CglibProxy extends EveryManager {
    @Override
    Object wrap(CacheManager manager) {
      return proxy(manager, true);
    }
  }

  static class Decorator extends EveryManager {
    @Override
    Object wrap(CacheManager manager) {
      return new DecoratedManager(manager);
    }
  }

  abstract static class EveryManager implements BeanPostProcessor {
    abstract Object wrap(CacheManager manager);

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      return bean instanceof CacheManager manager ? wrap(manager) : bean;
    }
  }

  private static Object proxy(CacheManager manager, boolean subclass) {
    ProxyFactory factory = new ProxyFactory(manager);
    factory.setProxyTargetClass(subclass);
    factory.addAdvice((MethodInterceptor) MethodInvocation::proceed);
    return factory.getProxy();
  }

  /** Wraps each cache too. For a thread that has a tenant, it keeps that tenant's entries apart. */
  static final class DecoratedManager implements CacheManager {
    static final ThreadLocal<String> NAME_PREFIX = ThreadLocal.withInitial(() -> "");
    static final ThreadLocal<String> KEY_PREFIX = new ThreadLocal<>();

    private final CacheManager target;

    DecoratedManager(CacheManager target) {
      this.target = target;
    }

    @Override
    public Cache getCache(String name) {
      return new DecoratedCache(target.getCache(NAME_PREFIX.get() + name));
    }

    @Override
    public Collection<String> getCacheNames() {
      return target.getCacheNames();
    }
  }

  private static final class DecoratedCache implements Cache {
    private final Cache target;

    DecoratedCache(Cache target) {
      this.target = target;
    }

    private static Object prefixed(Object key) {
      String prefix = DecoratedManager.KEY_PREFIX.get();
      return prefix == null ? key : prefix + key;
    }

    @Override
    public String getName() {
      return target.getName();
    }

    @Override
    public Object getNativeCache() {
      return target.getNativeCache();
    }

    @Override
    public ValueWrapper get(Object key) {
      return target.get(prefixed(key));
    }

    @Override
    public <T> T get(Object key, Class<T> type) {
      return target.get(prefixed(key), type);
    }

    @Override
    public <T> T get(Object key, Callable<T> loader) {
      return target.get(prefixed(key), loader);
    }

    @Override
    public CompletableFuture<?> retrieve(Object key) {
      return target.retrieve(prefixed(key));
    }

    @Override
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
      return target.retrieve(prefixed(key), loader);
    }

    @Override
    public void put(Object key, Object value) {
      target.put(prefixed(key), value);
    }

    @Override
    public void evict(Object key) {
      target.evict(prefixed(key));
    }

    @Override
    public void clear() {
      target.clear();
    }
  }
}
