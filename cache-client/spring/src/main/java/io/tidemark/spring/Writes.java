package io.tidemark.spring;

import static java.util.Objects.requireNonNull;

import io.tidemark.Target;
import io.tidemark.client.Integration.Moment;
import io.tidemark.spring.key.EntryKey;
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

    boolean has(@Nullable TidemarkCache ours) {
      return this == ALL_CACHES || (this == OTHER_CACHES) == (ours == null);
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

  /** Makes the evictions that come before the method. */
  Run begin(boolean current) {
    return new Run(current);
  }

  private boolean surelyWrites(Operation operation) {
    return !(operation.getOperation() instanceof CacheableOperation)
        && operation.getOperation().getCondition().isBlank()
        && firstOfOurs(List.of(operation)) != null;
  }

  private @Nullable TidemarkCache firstOfOurs(List<Operation> operations) {
    for (Operation operation : operations) {
      for (Cache cache : operation.caches()) {
        TidemarkCache ours = call.caches.behind(cache);
        if (ours != null && share.has(ours)) {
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
      TidemarkCache ours = call.caches.behind(cache);
      if (!share.has(ours)) {
        continue;
      }
      if (ours == null) {
        call.others.evict(cache, key, evict.isBeforeInvocation());
        continue;
      }
      Redirect.Arguments evicted = Redirect.evict(cache, ours, key);
      if (evicted != null && evicted.key() == null) {
        changes.add(new Target.Cache(ours.getName()));
      } else if (evicted != null) {
        changes.evict(ours, EntryKey.of(requireNonNull(evicted.key())));
      }
      onFailure =
          key == null
              ? failure -> errors.handleCacheClearError(failure, cache)
              : failure -> errors.handleCacheEvictError(failure, cache, key);
    }
  }

  /** The writes around one invocation. */
  final class Run {
    /** The evictions before the method. They are complete already, unless it must not block. */
    final CompletableFuture<?> before;

    /** Takes the changes instead, in a reactive transaction. */
    volatile @Nullable Function<Changes, CompletableFuture<?>> deferral;

    private final @Nullable Transaction transaction = services.transactions().current();
    private final @Nullable Write write;
    private volatile boolean invoked;
    private volatile @Nullable Object result;

    private Run(boolean current) {
      early.onFailure = onFailure;
      // First, or a put would count as having raced them.
      this.before = guarded(services.evictions().submitAtOnce(early));
      TidemarkCache cache = firstOfOurs(puts);
      Moment began = cache == null || !current ? null : services.transactions().dataAge();
      this.write =
          cache == null || began == null
              ? null
              : new Write(cache, began, call.method.valueType, call.method.tags != null);
    }

    <T extends @Nullable Object> T within(Supplier<T> work) {
      return ActiveLoad.within(write == null ? null : write.active, work);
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
      endWrite();
      Failures failures = new Failures();
      puts.forEach(put -> failures.attempt(() -> put(put, value, changes)));
      // Spring unwraps an Optional for puts, and not for evictions.
      Object result =
          call.method.form == CachedMethod.Form.OPTIONAL ? Optional.ofNullable(value) : value;
      lateEvictions.forEach(operation -> failures.attempt(() -> evict(operation, result, changes)));
      TagExpressions tags = call.method.invalidatedTags;
      if (tags != null && share.hasTags()) {
        tags.evaluate(call.invocation, value, failures)
            .forEach(tag -> changes.add(new Target.Tag(tag)));
      }
      changes.onFailure = onFailure;
      return guarded(submit(changes)).thenRun(failures::rethrow);
    }

    private void endWrite() {
      if (write != null) {
        write.end();
      }
    }

    void afterFailure() {
      endWrite();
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
        TidemarkCache ours = call.caches.behind(cache);
        if (!share.has(ours)) {
          continue;
        }
        if (ours != null) {
          Redirect.Arguments put = Redirect.put(cache, ours, key, value);
          if (put != null) {
            changes.put(ours, EntryKey.of(requireNonNull(put.key())), put.value(), write);
          }
          onFailure =
              failure ->
                  call.others.getErrorHandler().handleCachePutError(failure, cache, key, value);
        } else {
          call.others.put(cache, key, value);
        }
      }
    }

    private CompletableFuture<?> submit(Changes changes) {
      Function<Changes, CompletableFuture<?>> deferred = deferral;
      if (deferred != null) {
        return deferred.apply(changes);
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
      return services
          .evictions()
          .offIoThread(sent, call.method.isBlocking() || Threads.mayBlock())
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
