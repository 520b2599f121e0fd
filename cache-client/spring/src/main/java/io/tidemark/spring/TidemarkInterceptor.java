package io.tidemark.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.SpringProxy;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.MethodClassKey;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Takes the place of Spring's interceptor. Spring still parses the annotations and evaluates keys
 * and conditions, and still runs every method that has none of our caches.
 */
@SuppressWarnings("serial")
final class TidemarkInterceptor extends CacheInterceptor {
  private final ConfigurableListableBeanFactory beans;
  private final CacheOperationSource source;
  private final Map<MethodClassKey, Plan> plans = new ConcurrentHashMap<>();

  /** Null until the application's beans exist. Spring caches nothing before then either. */
  private volatile @Nullable Ready ready;

  private record Ready(Caches caches, OtherCaches others) {}

  private record Plan(
      CachedMethod method,
      List<Function<MethodInvocation, Operation>> operations,
      boolean isOnePlainRead) {}

  TidemarkInterceptor(CacheInterceptor replaced, ConfigurableListableBeanFactory beans) {
    this.beans = beans;
    this.source = requireNonNull(replaced.getCacheOperationSource());
    setCacheOperationSource(source);
    configure(
        replaced::getErrorHandler, replaced::getKeyGenerator, replaced::getCacheResolver, null);
  }

  @Override
  public void afterSingletonsInstantiated() {
    super.afterSingletonsInstantiated();
    Caches caches = beans.getBean(Caches.class);
    for (String name : beans.getBeanDefinitionNames()) {
      Class<?> type = beans.containsSingleton(name) ? beans.getType(name, false) : null;
      if (type != null && SpringProxy.class.isAssignableFrom(type)) {
        declareCachesOf(
            ClassUtils.getUserClass(
                requireNonNullElse(AutoProxyUtils.determineTargetClass(beans, name), type)),
            caches);
      }
    }
    ready = new Ready(caches, new OtherCaches(getErrorHandler()));
  }

  /** The advice outside a method's own transaction. */
  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    Ready now = ready;
    if (now == null) {
      return invocation.proceed();
    }
    Plan plan = planFor(invocation, now);
    if (plan.isOnePlainRead) {
      return readOne(plan, (PlainRead) plan.operations.get(0).apply(invocation), now);
    }
    List<Operation> operations = operationsOf(plan, invocation);
    if (!anyCache(now, operations, true)) {
      return super.invoke(invocation);
    }
    if (plan.method.reads) {
      return run(plan, invocation, operations, Writes.Share.ALL_CACHES, now);
    }
    return anyCache(now, operations, false)
        ? run(plan, invocation, operations, Writes.Share.OTHER_CACHES, now)
        : invocation.proceed();
  }

  /** The advice inside it. */
  @Nullable Object invokeInside(MethodInvocation invocation) throws Throwable {
    Ready now = ready;
    if (now == null) {
      return invocation.proceed();
    }
    Plan plan = planFor(invocation, now);
    List<Operation> operations = plan.method.reads ? List.of() : operationsOf(plan, invocation);
    if (plan.method.invalidatedTags != null) {
      return run(plan, invocation, operations, Writes.Share.OUR_CACHES_AND_TAGS, now);
    }
    return plan.operations.isEmpty() || anyCache(now, operations, true)
        ? run(plan, invocation, operations, Writes.Share.OUR_CACHES, now)
        : invocation.proceed();
  }

  /** Whether the method needs {@link #invokeInside}. Those that only read do not pay for it. */
  boolean needsInnerAdvice(Method method, Class<?> targetClass) {
    if (!source.isCandidateClass(targetClass)) {
      return false;
    }
    if (CachedMethod.find(InvalidateTags.class, method, targetClass) != null) {
      return true;
    }
    return source.hasCacheOperations(method, targetClass)
        ? operationsOf(method, targetClass).stream().noneMatch(CacheableOperation.class::isInstance)
        : CachedMethod.find(CacheTags.class, method, targetClass) != null;
  }

  private static @Nullable Object run(
      Plan plan,
      MethodInvocation invocation,
      List<Operation> operations,
      Writes.Share share,
      Ready ready) {
    return new Call(plan.method, invocation, operations, share, ready.caches, ready.others).run();
  }

  /** Most methods are of this kind, and a hit then needs no {@link Call}. */
  private static @Nullable Object readOne(Plan plan, PlainRead read, Ready ready) {
    return read.caches()
        .get(0)
        .entries
        .read(
            read.key(null),
            plan.method.reader,
            load ->
                new Call(
                        plan.method,
                        read.invocation(),
                        List.of(read),
                        Writes.Share.ALL_CACHES,
                        ready.caches,
                        ready.others)
                    .load(0, load, null));
  }

  /** So that a mistaken tag stops the start, and {@code Cache.get} knows the types in Redis. */
  private void declareCachesOf(Class<?> type, Caches caches) {
    for (Method method :
        ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
      if (source.hasCacheOperations(method, type) || needsInnerAdvice(method, type)) {
        CachedMethod cached = describe(method, type, caches);
        for (CacheOperation operation : operationsOf(method, type)) {
          if (namesOurCaches(operation)) {
            for (String name : operation.getCacheNames()) {
              Entries entries = caches.named(name).entries;
              if (operation instanceof CacheableOperation && cached.reader.isDependent()) {
                entries.hasDependentLoader = true;
              }
            }
          }
        }
      }
    }
  }

  private boolean namesOurCaches(CacheOperation operation) {
    return operation.getCacheManager().isEmpty()
        && operation.getCacheResolver().isEmpty()
        && getCacheResolver() instanceof SimpleCacheResolver resolver
        && resolver.getClass() == SimpleCacheResolver.class
        && resolver.getCacheManager().getClass() == TidemarkCacheManager.class;
  }

  private Function<MethodInvocation, Operation> prepare(
      CacheOperation operation, Method method, Class<?> type, Caches caches) {
    CacheOperationMetadata metadata = getCacheOperationMetadata(operation, method, type);
    Function<MethodInvocation, Operation> evaluated =
        invocation -> new Evaluated(metadata, invocation);
    return namesOurCaches(operation)
        ? PlainRead.orElse(
            evaluated,
            operation,
            AopUtils.getMostSpecificMethod(method, type),
            caches,
            getKeyGenerator())
        : evaluated;
  }

  private CachedMethod describe(Method method, Class<?> type, Caches caches) {
    return new CachedMethod(
        method,
        type,
        operationsOf(method, type),
        caches.services.objects(),
        new BeanFactoryResolver(beans));
  }

  private Collection<CacheOperation> operationsOf(Method method, Class<?> type) {
    return requireNonNullElse(source.getCacheOperations(method, type), List.of());
  }

  private Plan planFor(MethodInvocation invocation, Ready ready) {
    Method method = invocation.getMethod();
    Class<?> type = AopProxyUtils.ultimateTargetClass(requireNonNull(invocation.getThis()));
    MethodClassKey key = new MethodClassKey(method, type);
    Plan plan = plans.get(key);
    if (plan != null) {
      return plan;
    }
    // Not under the map's lock: this can create beans, which can call cached methods.
    List<Function<MethodInvocation, Operation>> operations = new ArrayList<>();
    for (CacheOperation operation : operationsOf(method, type)) {
      operations.add(prepare(operation, method, type, ready.caches));
    }
    CachedMethod described = describe(method, type, ready.caches);
    boolean isOnePlainRead =
        described.form == CachedMethod.Form.PLAIN
            && operations.size() == 1
            && operations.get(0) instanceof PlainRead.Factory plain
            && plain.caches().size() == 1;
    plan = new Plan(described, operations, isOnePlainRead);
    return requireNonNullElse(plans.putIfAbsent(key, plan), plan);
  }

  private List<Operation> operationsOf(Plan plan, MethodInvocation invocation) {
    List<Operation> operations = new ArrayList<>(plan.operations.size());
    for (Function<MethodInvocation, Operation> operation : plan.operations) {
      operations.add(operation.apply(invocation));
    }
    return operations;
  }

  private static boolean anyCache(Ready ready, List<Operation> operations, boolean ours) {
    for (Operation operation : operations) {
      for (Cache cache : operation.caches()) {
        if ((ready.caches.behind(cache) != null) == ours) {
          return true;
        }
      }
    }
    return false;
  }

  private final class Evaluated extends CacheOperationContext implements Operation {
    Evaluated(CacheOperationMetadata metadata, MethodInvocation invocation) {
      super(metadata, invocation.getArguments(), requireNonNull(invocation.getThis()));
    }

    @Override
    public Collection<? extends Cache> caches() {
      return getCaches();
    }

    @Override
    public boolean applies(@Nullable Object result) {
      return isConditionPassing(result);
    }

    @Override
    public boolean admits(@Nullable Object value) {
      return canPutToCache(value);
    }

    @Override
    public Object key(@Nullable Object result) {
      Object key = generateKey(result);
      if (key == null) {
        throw new IllegalArgumentException(
            "Null key returned for cache operation [%s]; if it names a parameter, compile with -parameters"
                .formatted(getOperation()));
      }
      return key;
    }
  }
}
