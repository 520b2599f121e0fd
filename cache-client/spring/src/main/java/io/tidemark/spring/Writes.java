package io.tidemark.spring;

import io.tidemark.Target;
import io.tidemark.client.Integration.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;

/** The puts, evictions and invalidated tags of one {@link Call}. */
final class Writes {
  /**
   * Which writes an advice makes. Ours are made inside the method's own transaction, where they can
   * join its outbox. Those of a method that also reads cannot be: a hit begins no transaction.
   */
  enum Share {
    ALL_CACHES,
    OTHER_CACHES,
    OUR_CACHES,
    OUR_CACHES_AND_TAGS;

    boolean hasTags() {
      return this == OUR_CACHES_AND_TAGS;
    }

    boolean has(Cache cache) {
      return this == ALL_CACHES || (this == OTHER_CACHES) != (cache instanceof TidemarkCache);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Writes.class);

  private final Call call;
  private final Services services;
  private final Share share;
  private final List<Operation> puts = new ArrayList<>();
  private final List<Operation> lateEvictions = new ArrayList<>();
  private final Changes early = new Changes();

  /** Tells the application's {@code CacheErrorHandler}, which is given one cache and key. */
  private volatile Consumer<RuntimeException> onFailure =
      failure -> {
        throw failure;
      };

  Writes(Call call, List<Operation> operations, Share share) {
    this.call = call;
    this.services = call.services;
    this.share = share;
    if (share.hasTags() || operations.stream().anyMatch(this::surelyWrites)) {
      services.evictions().requirePossible(); // Before the method changes anything.
    }
    for (Operation operation : operations) {
      if (operation.getOperation() instanceof CachePutOperation) {
        puts.add(operation);
      } else if (operation.getOperation() instanceof CacheEvictOperation evict) {
        if (evict.isBeforeInvocation()) {
          evict(operation, null, early);
        } else {
          lateEvictions.add(operation);
        }
      }
    }
  }

  /** {@code deferral} takes the changes instead, in a reactive transaction. */
  Run begin(@Nullable Function<Changes, CompletableFuture<?>> deferral) {
    return new Run(deferral);
  }

  private boolean surelyWrites(Operation operation) {
    return !(operation.getOperation() instanceof CacheableOperation)
        && operation.getOperation().getCondition().isBlank()
        && firstOfOurs(List.of(operation)) != null;
  }

  private @Nullable TidemarkCache firstOfOurs(List<Operation> operations) {
    for (Operation operation : operations) {
      for (Cache cache : operation.caches()) {
        if (cache instanceof TidemarkCache ours && share.has(ours)) {
          return ours;
        }
      }
    }
    return null;
  }

  private void evict(Operation operation, @Nullable Object result, Changes changes) {
    if (!operation.applies(result)) {
      return;
    }
    var evict = (CacheEvictOperation) operation.getOperation();
    Object key = evict.isCacheWide() ? null : operation.key(result);
    CacheErrorHandler errors = call.others.getErrorHandler();
    for (Cache cache : operation.caches()) {
      if (!share.has(cache)) {
        continue;
      }
      if (!(cache instanceof TidemarkCache)) {
        call.others.evict(cache, key, evict.isBeforeInvocation());
      } else if (key == null) {
        changes.add(new Target.Cache(cache.getName()));
        onFailure = failure -> errors.handleCacheClearError(failure, cache);
      } else {
        changes.add(new Target.Key(cache.getName(), CacheKeys.toText(key)));
        onFailure = failure -> errors.handleCacheEvictError(failure, cache, key);
      }
    }
  }

  /** The writes around one invocation. */
  final class Run {
    private final @Nullable Function<Changes, CompletableFuture<?>> deferral;
    private final @Nullable Transaction transaction = services.transactions().current();
    private final @Nullable ActiveLoad write;
    private volatile boolean invoked;
    private volatile @Nullable Object result;

    private Run(@Nullable Function<Changes, CompletableFuture<?>> deferral) {
      this.deferral = deferral;
      TidemarkCache cache = firstOfOurs(puts);
      Moment began = cache == null ? null : services.transactions().dataAge();
      // Inside a load, what the method reads belongs to that load, and its put only evicts.
      this.write =
          cache == null || began == null || ActiveLoad.current() != null
              ? null
              : new ActiveLoad(cache.entries.beginWrite(began), cache, null, null);
    }

    CompletableFuture<?> before() {
      early.onFailure = onFailure;
      return guarded(services.evictions().submitAtOnce(early));
    }

    <T extends @Nullable Object> T within(Supplier<T> work) {
      return ActiveLoad.within(write, work);
    }

    void invoked(@Nullable Object value) {
      result = value;
      invoked = true;
    }

    /** A refresh may have run the method beside a hit, and it is then not the hit that is put. */
    @Nullable Object resultOr(@Nullable Object read) {
      return invoked && !puts.isEmpty() ? result : read;
    }

    /** A {@code @CachePut} has the method run even after a hit. */
    boolean needsInvocation() {
      return !invoked
          && puts.stream()
              .anyMatch(
                  put ->
                      put.getOperation().getCondition().contains("#result") || put.applies(null));
    }

    CompletableFuture<?> after(@Nullable Object value) {
      Changes changes = new Changes();
      if (!call.reads() && puts.isEmpty()) {
        changes.addAll(early); // While the method ran, others could load the old value again.
      }
      puts.forEach(put -> put(put, value, changes));
      // Spring unwraps an Optional for puts, and not for evictions.
      Object result =
          call.method.form == CachedMethod.Form.OPTIONAL ? Optional.ofNullable(value) : value;
      lateEvictions.forEach(operation -> evict(operation, result, changes));
      TagExpressions tags = call.method.invalidatedTags;
      if (tags != null && share.hasTags()) {
        tags.evaluate(call.invocation, value).forEach(tag -> changes.add(new Target.Tag(tag)));
      }
      changes.onFailure = onFailure;
      return guarded(submit(changes));
    }

    void afterFailure() {
      var unused =
          submit(early)
              .whenComplete(
                  (done, failure) -> {
                    if (failure != null) {
                      LOG.error("An eviction may not have reached other instances", failure);
                    }
                  });
    }

    private void put(Operation operation, @Nullable Object value, Changes changes) {
      if (!operation.applies(value) || !operation.admits(value)) {
        return;
      }
      Object key = operation.key(value);
      for (Cache cache : operation.caches()) {
        if (!share.has(cache)) {
          continue;
        }
        if (cache instanceof TidemarkCache ours) {
          boolean untagged = call.method.tags == null && (write == null || !write.isTagged());
          changes.put(
              ours,
              CacheKeys.toText(key),
              new Stored(value, call.method.valueType, untagged),
              write == null ? null : write.load);
          onFailure =
              failure ->
                  call.others.getErrorHandler().handleCachePutError(failure, cache, key, value);
        } else {
          call.others.put(cache, key, value);
        }
      }
    }

    private CompletableFuture<?> submit(Changes changes) {
      if (deferral != null) {
        return deferral.apply(changes);
      }
      if (transaction != null && !transaction.equals(services.transactions().current())) {
        // The result came on another thread. The write may be in the caller's transaction or not.
        changes.dropValues();
        transaction.sendAfterCommit(changes, services.evictions());
      }
      return services.evictions().submit(changes);
    }

    /** A caller who blocks waits here, and the error handler runs on its thread. */
    private CompletableFuture<?> guarded(CompletableFuture<?> sent) {
      if (call.method.isBlocking()) {
        sent.handle((done, failure) -> done).join();
      }
      return (call.method.isBlocking() ? sent : services.evictions().offIoThread(sent))
          .handle(
              (done, failure) -> {
                if (failure != null) {
                  onFailure.accept((RuntimeException) Futures.cause(failure));
                }
                return done;
              });
    }
  }
}
