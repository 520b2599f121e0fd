package io.tidemark.spring;

import io.tidemark.client.codec.ObjectCodec;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.expression.BeanResolver;
import org.springframework.util.ClassUtils;

/** What is known of an annotated method before it is called. */
final class CachedMethod {
  /** How the method hands over its value. */
  enum Form {
    PLAIN,
    OPTIONAL,
    FUTURE,
    REACTIVE
  }

  private static final boolean REACTOR =
      ClassUtils.isPresent("reactor.core.publisher.Flux", CachedMethod.class.getClassLoader());

  final Form form;
  final ValueType valueType;

  /** For the cache whose loader is the method. */
  final Reader reader;

  /** For the caches before that one, whose loaders read the next. */
  final Reader frontReader;

  final @Nullable ReactiveResult reactive;
  final @Nullable TagExpressions tags;
  final @Nullable TagExpressions invalidatedTags;

  /** Whether it has a {@code @Cacheable}. */
  final boolean reads;

  /** Whether it has a {@code @CachePut} or a {@code @CacheEvict}. */
  final boolean writes;

  CachedMethod(
      Method called,
      Class<?> targetClass,
      Collection<CacheOperation> operations,
      ObjectCodec codec,
      BeanResolver beans) {
    Method method = AopUtils.getMostSpecificMethod(called, targetClass);
    if (Proxy.isProxyClass(targetClass)) {
      method = called; // A proxy's own methods have neither generics nor parameter names.
    }
    reads = operations.stream().anyMatch(CacheableOperation.class::isInstance);
    writes = !operations.stream().allMatch(CacheableOperation.class::isInstance);

    ResolvableType type = ResolvableType.forMethodReturnType(method, targetClass);
    Class<?> raw = type.toClass();
    boolean future = raw == CompletableFuture.class || raw == CompletionStage.class;
    reactive = REACTOR && !future ? ReactiveResult.of(method, type) : null;
    if (reactive != null) {
      form = Form.REACTIVE;
      type = reactive.valueType;
    } else if (future || raw == Optional.class) {
      form = future ? Form.FUTURE : Form.OPTIONAL;
      type = type.getGeneric();
    } else {
      form = Form.PLAIN;
    }
    boolean stores = !operations.stream().allMatch(CacheEvictOperation.class::isInstance);
    valueType = stores ? ValueType.declare(type, codec) : ValueType.ANY;

    CacheTags tagged = find(CacheTags.class, called, targetClass);
    tags = tagged == null ? null : new TagExpressions(tagged.value(), method, beans);
    InvalidateTags invalidated = find(InvalidateTags.class, called, targetClass);
    invalidatedTags =
        invalidated == null ? null : new TagExpressions(invalidated.value(), method, beans);
    boolean sync =
        operations.stream()
            .anyMatch(operation -> operation instanceof CacheableOperation read && read.isSync());
    reader =
        new Reader(method.toString(), valueType, sync, tagged != null && tagged.value().length > 0);
    frontReader = new Reader(method.toString(), valueType, sync, true);
  }

  boolean isBlocking() {
    return form == Form.PLAIN || form == Form.OPTIONAL;
  }

  static <A extends Annotation> @Nullable A find(
      Class<A> annotation, Method method, Class<?> targetClass) {
    return AnnotatedElementUtils.findMergedAnnotation(
        AopUtils.getMostSpecificMethod(method, targetClass), annotation);
  }
}
