package io.tidemark.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.core.DefaultParameterNameDiscoverer;

/**
 * The usual {@code @Cacheable}: fixed caches, no condition, and a key that is generated or is one
 * argument. A hit needs neither Spring's resolver nor SpEL.
 *
 * @param evaluated the same annotation as Spring evaluates it, for whatever is left
 */
record PlainRead(
    CacheOperation getOperation,
    List<TidemarkCache> caches,
    @Nullable Object plainKey,
    Function<MethodInvocation, Operation> evaluated,
    MethodInvocation invocation)
    implements Operation {

  static Function<MethodInvocation, Operation> orElse(
      Function<MethodInvocation, Operation> evaluated,
      CacheOperation operation,
      Method method,
      Caches all,
      KeyGenerator generator) {
    int argument = argumentNamedBy(operation.getKey().strip(), method);
    boolean generated = operation.getKey().isEmpty() && operation.getKeyGenerator().isEmpty();
    if (!(operation instanceof CacheableOperation)
        || !operation.getCondition().isEmpty()
        || operation.getCacheNames().isEmpty()
        || method.isVarArgs()
        || !(generated || argument >= 0)) {
      return evaluated;
    }
    List<TidemarkCache> caches = operation.getCacheNames().stream().map(all::named).toList();
    Function<MethodInvocation, @Nullable Object> keys =
        generated
            ? call ->
                generator.generate(
                    requireNonNull(call.getThis()), call.getMethod(), call.getArguments())
            : call -> call.getArguments()[argument];
    return new Factory(operation, caches, keys, evaluated);
  }

  record Factory(
      CacheOperation operation,
      List<TidemarkCache> caches,
      Function<MethodInvocation, @Nullable Object> keys,
      Function<MethodInvocation, Operation> evaluated)
      implements Function<MethodInvocation, Operation> {
    @Override
    public PlainRead apply(MethodInvocation invocation) {
      return new PlainRead(operation, caches, keys.apply(invocation), evaluated, invocation);
    }
  }

  private static int argumentNamedBy(String key, Method method) {
    String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
    for (int i = 0; names != null && i < names.length; i++) {
      if (List.of("#" + names[i], "#p" + i, "#a" + i).contains(key)) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public boolean applies(@Nullable Object result) {
    return true;
  }

  @Override
  public boolean admits(@Nullable Object value) {
    return evaluated.apply(invocation).admits(value);
  }

  @Override
  public Object key(@Nullable Object result) {
    return plainKey != null ? plainKey : evaluated.apply(invocation).key(result);
  }
}
