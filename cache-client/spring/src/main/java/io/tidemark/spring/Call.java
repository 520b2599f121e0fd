package io.tidemark.spring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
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
  private record Level(
      Operation operation, Cache cache, @Nullable TidemarkCache ours, Object key) {}

  /** Calls the method, and gives its eventual value. */
  interface AsyncInvoker {
    CompletableFuture<@Nullable Object> invoke();
  }

  final CachedMethod method;
  final MethodInvocation invocation;
  final Caches caches;
  final Services services;
  final OtherCaches others;

  private final List<Level> levels = new ArrayList<>(1);
  private final @Nullable Writes writes;
  private @Nullable Object returned;

  /** {@code share} says which of the method's puts and evictions are this call's to make. */
  Call(
      CachedMethod method,
      MethodInvocation invocation,
      List<Operation> operations,
      Writes.Share share,
      Caches caches,
      OtherCaches others) {
    this.method = method;
    this.invocation = invocation;
    this.caches = caches;
    this.services = caches.services;
    this.others = others;
    for (Operation operation : operations) {
      if (operation.getOperation() instanceof CacheableOperation && operation.applies(null)) {
        Object key = operation.key(null);
        for (Cache cache : operation.caches()) {
          levels.add(new Level(operation, cache, caches.behind(cache), key));
        }
      }
    }
    this.writes = method.writes || share.hasTags() ? new Writes(this, operations, share) : null;
  }

  @Nullable Object run() {
    return switch (method.form) {
      case PLAIN -> runBlocking();
      case OPTIONAL -> asOptional(runBlocking());
      case FUTURE -> runAsync();
      case REACTIVE -> requireNonNull(method.reactive).run(this);
    };
  }

  boolean reads() {
    return !levels.isEmpty();
  }

  /** A reactive result has one for each subscription. Without {@code current}, puts only evict. */
  Writes.@Nullable Run beginWrites(boolean current) {
    return writes == null ? null : writes.begin(current);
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
      Failures failures = new Failures();
      load.tag(method.tags.evaluate(invocation, value, failures));
      failures.rethrow();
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
    Writes.Run run = beginWrites(true);
    if (run == null) {
      return read(0, null);
    }
    Futures.join(run.before);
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

  /** The method's own, if this call has run it. */
  @SuppressWarnings("ReferenceEquality")
  private Optional<?> asOptional(@Nullable Object value) {
    return returned instanceof Optional<?> own && own.orElse(null) == value
        ? own
        : Optional.ofNullable(value);
  }

  private CompletableFuture<@Nullable Object> runAsync() {
    Writes.Run run = beginWrites(true);
    if (run == null) {
      return readAsync(this::invokeForFuture, null);
    }
    CompletableFuture<?> before = run.before;
    ActiveLoad outer = ActiveLoad.current();
    CompletableFuture<@Nullable Object> read;
    try {
      // A load has to start after the eviction, which a caller who may block has waited for.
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

  /** The loader of the cache at {@code depth}. */
  @Nullable Object load(int depth, @Nullable ActiveLoad load, Writes.@Nullable Run run) {
    return loaded(levels.get(depth), load, read(depth + 1, run));
  }

  private @Nullable Object read(int depth, Writes.@Nullable Run run) {
    if (depth == levels.size()) {
      Object result = proceed();
      returned = result;
      Object value =
          method.form == CachedMethod.Form.OPTIONAL ? ObjectUtils.unwrapOptional(result) : result;
      return invoked(ActiveLoad.current(), value, run);
    }
    Level level = levels.get(depth);
    Entries.Source source = load -> load(depth, load, run);
    if (level.cache instanceof TidemarkCache ours) {
      return ours.entries.read(level.key, readerAt(depth), source);
    }
    if (level.ours != null) {
      return decorated(level, level.ours, depth).get(source, others);
    }
    Cache.ValueWrapper hit = others.get(level.cache, level.key);
    return hit != null ? foreignHit(hit) : source.compute(null);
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
      return ours.entries.readAsync(level.key, readerAt(depth), source);
    }
    if (level.ours != null) {
      return decorated(level, level.ours, depth).getAsync(source);
    }
    Cache.ValueWrapper hit = others.get(level.cache, level.key);
    return hit != null ? completedFuture(foreignHit(hit)) : source.compute(null);
  }

  private Reader readerAt(int depth) {
    boolean readsOurs = depth + 1 < levels.size() && levels.get(depth + 1).ours != null;
    return readsOurs ? method.frontReader : method.reader;
  }

  private DecoratedRead decorated(Level level, TidemarkCache ours, int depth) {
    return new DecoratedRead(level.cache, ours, level.key, readerAt(depth), this::foreignHit);
  }

  /** Its age and its tags are not known, so a cache before it must not keep it. */
  private @Nullable Object foreignHit(Cache.ValueWrapper hit) {
    ActiveLoad load = ActiveLoad.current();
    if (load != null && levels.get(0).ours != null) {
      load.expire();
    }
    return hit.get();
  }

  private @Nullable Object loaded(Level level, @Nullable ActiveLoad load, @Nullable Object value) {
    boolean admitted = level.operation.admits(value);
    if (level.ours != null) {
      if (load != null && admitted) {
        level.ours.puts.increment();
      } else if (load != null) {
        load.refuse();
      }
    } else if (admitted) {
      others.put(level.cache, level.key, value);
    }
    return value;
  }
}
