package io.tidemark.spring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.util.ObjectUtils;

/**
 * One call of an annotated method.
 *
 * <p>Spring gets, invokes and puts as three steps, between which anything can happen. Here the
 * method is the loader of its cache, so the client stamps, shares and ends the load. With several
 * caches, each is the loader of the one before.
 */
final class Call {
  /** One cache that a {@code @Cacheable} names. */
  private record Level(Operation operation, Cache cache, Object key) {}

  /** Calls the method, and gives its eventual value. */
  interface AsyncInvoker {
    CompletableFuture<@Nullable Object> invoke();
  }

  final CachedMethod method;
  final MethodInvocation invocation;
  final Services services;
  final OtherCaches others;

  private final List<Level> levels = new ArrayList<>(1);
  private final @Nullable Writes writes;

  /** {@code share} says which of the method's puts and evictions are this call's to make. */
  Call(
      CachedMethod method,
      MethodInvocation invocation,
      List<Operation> operations,
      Writes.Share share,
      Services services,
      OtherCaches others) {
    this.method = method;
    this.invocation = invocation;
    this.services = services;
    this.others = others;
    for (Operation operation : operations) {
      if (operation.getOperation() instanceof CacheableOperation && operation.applies(null)) {
        Object key = operation.key(null);
        for (Cache cache : operation.caches()) {
          levels.add(new Level(operation, cache, key));
        }
      }
    }
    this.writes = method.writes || share.hasTags() ? new Writes(this, operations, share) : null;
  }

  @Nullable Object run() {
    return switch (method.form) {
      case PLAIN -> runBlocking();
      case OPTIONAL -> Optional.ofNullable(runBlocking());
      case FUTURE -> runAsync();
      case REACTIVE -> requireNonNull(method.reactive).run(this);
    };
  }

  boolean reads() {
    return !levels.isEmpty();
  }

  /** A reactive result has one for each subscription. */
  Writes.@Nullable Run beginWrites(@Nullable Function<Changes, CompletableFuture<?>> deferral) {
    return writes == null ? null : writes.begin(deferral);
  }

  /** On a copy, since a refresh or a second subscription has to pass the inner advice again. */
  @Nullable Object proceed() {
    try {
      return (invocation instanceof ProxyMethodInvocation proxy
              ? proxy.invocableClone()
              : invocation)
          .proceed();
    } catch (Throwable failure) {
      throw Futures.rethrow(failure);
    }
  }

  /** Notes that the method has given a value, inside {@code load}. */
  @Nullable Object invoked(
      @Nullable ActiveLoad load, @Nullable Object value, Writes.@Nullable Run run) {
    if (load != null && method.tags != null) {
      load.tag(method.tags.evaluate(invocation, value));
    }
    if (run != null) {
      run.invoked(value);
    }
    return value;
  }

  CompletableFuture<@Nullable Object> readAsync(AsyncInvoker invoker, Writes.@Nullable Run run) {
    if (run == null) {
      return readAsync(0, invoker, null);
    }
    return run.within(() -> readAsync(0, invoker, run))
        .thenCompose(
            value ->
                run.needsInvocation()
                    ? run.within(() -> readAsync(levels.size(), invoker, run))
                    : completedFuture(run.resultOr(value)));
  }

  private @Nullable Object runBlocking() {
    Writes.Run run = beginWrites(null);
    if (run == null) {
      return read(0, null);
    }
    Futures.join(run.before());
    Object value;
    try {
      value = run.<@Nullable Object>within(() -> read(0, run));
      if (run.needsInvocation()) {
        value = run.<@Nullable Object>within(() -> read(levels.size(), run));
      } else {
        value = run.resultOr(value);
      }
    } catch (Throwable failure) {
      run.afterFailure();
      throw failure;
    }
    Futures.join(run.after(value));
    return value;
  }

  private CompletableFuture<@Nullable Object> runAsync() {
    Writes.Run run = beginWrites(null);
    if (run == null) {
      return readAsync(this::invokeForFuture, null);
    }
    CompletableFuture<?> before = run.before();
    ActiveLoad outer = ActiveLoad.current();
    CompletableFuture<@Nullable Object> read;
    try {
      // A load has to start after the eviction. A plain invocation stays on its caller's thread.
      read =
          reads()
              ? before.thenCompose(
                  done -> ActiveLoad.within(outer, () -> readAsync(this::invokeForFuture, run)))
              : readAsync(this::invokeForFuture, run);
    } catch (Throwable failure) {
      run.afterFailure();
      throw failure;
    }
    return read.whenComplete(
            (value, failure) -> {
              if (failure != null) {
                run.afterFailure();
              }
            })
        .thenCompose(
            value -> CompletableFuture.allOf(before, run.after(value)).thenApply(done -> value));
  }

  @SuppressWarnings("unchecked")
  private CompletableFuture<@Nullable Object> invokeForFuture() {
    var stage = (CompletionStage<@Nullable Object>) proceed();
    return stage == null ? completedFuture(null) : stage.toCompletableFuture();
  }

  private @Nullable Object read(int depth, Writes.@Nullable Run run) {
    if (depth == levels.size()) {
      Object returned = proceed();
      Object value =
          method.form == CachedMethod.Form.OPTIONAL
              ? ObjectUtils.unwrapOptional(returned)
              : returned;
      return invoked(ActiveLoad.current(), value, run);
    }
    Level level = levels.get(depth);
    if (level.cache instanceof TidemarkCache ours) {
      return ours.entries.read(
          CacheKeys.toText(level.key),
          method.reader,
          load -> loaded(level, load, read(depth + 1, run)));
    }
    Cache.ValueWrapper hit = others.get(level.cache, level.key);
    return hit != null ? foreignHit(hit) : loaded(level, null, read(depth + 1, run));
  }

  private CompletableFuture<@Nullable Object> readAsync(
      int depth, AsyncInvoker invoker, Writes.@Nullable Run run) {
    if (depth == levels.size()) {
      ActiveLoad load = ActiveLoad.current();
      return invoker.invoke().thenApply(value -> invoked(load, value, run));
    }
    Level level = levels.get(depth);
    Entries.AsyncSource source =
        load -> readAsync(depth + 1, invoker, run).thenApply(value -> loaded(level, load, value));
    if (level.cache instanceof TidemarkCache ours) {
      return ours.entries.readAsync(CacheKeys.toText(level.key), method.reader, source);
    }
    Cache.ValueWrapper hit = others.get(level.cache, level.key);
    return hit != null ? completedFuture(foreignHit(hit)) : source.compute(null);
  }

  /** Its age and its tags are not known, so a cache before it must not keep it. */
  private @Nullable Object foreignHit(Cache.ValueWrapper hit) {
    ActiveLoad load = ActiveLoad.current();
    if (load != null && levels.get(0).cache instanceof TidemarkCache) {
      load.ttl(Duration.ZERO);
    }
    return hit.get();
  }

  private @Nullable Object loaded(Level level, @Nullable ActiveLoad load, @Nullable Object value) {
    boolean admitted = level.operation.admits(value);
    if (level.cache instanceof TidemarkCache ours) {
      if (load != null && admitted) {
        ours.puts.increment();
      } else if (load != null) {
        load.refuse();
      }
    } else if (admitted) {
      others.put(level.cache, level.key, value);
    }
    return value;
  }
}
