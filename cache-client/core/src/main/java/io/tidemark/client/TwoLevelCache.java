package io.tidemark.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.tidemark.client.CacheObserver.Result;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Puts every form of read to one {@link Read}, after a shortcut for the plain L1 hit. */
final class TwoLevelCache<K, V> implements TaggedCache<K, V> {
  private static final int WARM_BATCH = 500;

  private final CacheState<K, V> cache;
  private final Instance instance;

  TwoLevelCache(CacheState<K, V> cache) {
    this.cache = cache;
    this.instance = cache.instance;
    instance.register(cache);
  }

  CacheState<K, V> state() {
    return cache;
  }

  @Override
  public String name() {
    return cache.settings.name();
  }

  @Override
  public <X extends Exception> @Nullable V get(K key, Loader<? super K, ? extends V, X> loader)
      throws X {
    return get(key, loader, ReadOptions.plain());
  }

  <X extends Exception> @Nullable V get(
      K key, Loader<? super K, ? extends V, X> loader, ReadOptions<V> options) throws X {
    Object localKey = cache.localKey(key);
    Copy<V> copy = plainHit(localKey);
    V value = copy == null ? null : copy.value();
    if (copy == null || (value != null && !options.accepts().test(value))) {
      return read(List.of(key), ofOne(key, loader), options).get(key);
    }
    cache.count(localKey, Result.L1);
    if (cache.audit != null && cache.audit.picks(copy)) {
      cache.audit.check(key, copy, ofOne(key, loader));
    }
    return value;
  }

  @Override
  public <X extends Exception> Map<K, V> getAll(
      Collection<? extends K> keys, BulkLoader<K, V, X> loader) throws X {
    return read(keys, completed(loader), ReadOptions.plain());
  }

  @Override
  public @Nullable V getIfPresent(K key) {
    Object localKey = cache.localKey(key);
    Copy<V> copy = plainHit(localKey);
    if (copy == null) {
      return read(List.of(key), null, ReadOptions.plain()).get(key);
    }
    cache.count(localKey, Result.L1);
    return copy.value();
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(
      K key, AsyncLoader<? super K, ? extends V> loader) {
    return getAsync(key, loader, ReadOptions.plain(), false);
  }

  /** If the caller {@code mayBlock}, it does all that comes before the loader's call, and that. */
  CompletableFuture<@Nullable V> getAsync(
      K key, AsyncLoader<? super K, ? extends V> loader, ReadOptions<V> options, boolean mayBlock) {
    Object localKey = cache.localKey(key);
    Copy<V> copy = plainHit(localKey);
    V value = copy == null ? null : copy.value();
    if (copy == null || (value != null && !options.accepts().test(value))) {
      return mayBlock
          ? readOnCaller(key, loader, options)
          : readAsync(List.of(key), ofOneAsync(key, loader), options, values -> values.get(key));
    }
    cache.count(localKey, Result.L1);
    if (cache.audit != null && cache.audit.picks(copy)) {
      cache.audit.check(key, copy, ofOneAsync(key, loader));
    }
    return completedFuture(value);
  }

  @Override
  public CompletableFuture<Map<K, V>> getAllAsync(
      Collection<? extends K> keys, AsyncBulkLoader<K, V> loader) {
    return readAsync(keys, requireNonNull(loader, "loader"), ReadOptions.plain(), values -> values);
  }

  @Override
  public CompletableFuture<@Nullable V> getIfPresentAsync(K key) {
    return readAsync(List.of(key), null, ReadOptions.plain(), values -> values.get(key));
  }

  @Override
  public <X extends Exception> void warm(
      Iterable<? extends K> keys, BulkLoader<K, V, X> loader, LongConsumer progress) throws X {
    CallerThread caller = new CallerThread();
    CompletableFuture<Void> storing = CompletableFuture.allOf();
    long done = 0;
    for (Iterator<? extends K> rest = keys.iterator(); rest.hasNext(); ) {
      List<K> batch = new ArrayList<>();
      while (rest.hasNext() && batch.size() < WARM_BATCH) {
        batch.add(rest.next());
      }
      Read<K, V> read = answer(batch, completed(loader), ReadOptions.plain(), caller);
      caller.runUntil(storing);
      storing = read.stored();
      done += batch.size();
      progress.accept(done);
    }
    caller.runUntil(storing);
  }

  @Override
  public <X extends Exception> @Nullable V put(K key, Loader<? super K, ? extends V, X> writer)
      throws X {
    return WriteThrough.put(cache, key, writer);
  }

  /** A fresh copy in L1, for a thread that is inside no load or transaction. Allocates nothing. */
  @SuppressWarnings("ReferenceEquality")
  private @Nullable Copy<V> plainHit(Object localKey) {
    Copy<V> copy = cache.local.policy().getIfPresentQuietly(localKey);
    if (copy == null) {
      return null;
    }
    long now = instance.now();
    if (now - copy.quietUntil >= 0
        || !cache.trusts(copy, now)
        || instance.context() != Context.NONE) {
      return null;
    }
    if (copy.touch(now)) {
      var unused = cache.local.getIfPresent(localKey);
    }
    return copy;
  }

  private Map<K, V> read(
      Collection<? extends K> keys,
      @Nullable AsyncBulkLoader<K, V> loader,
      ReadOptions<V> options) {
    CallerThread caller = new CallerThread();
    Read<K, V> read = answer(keys, loader, options, caller);
    Map<K, V> values = read.values();
    caller.runUntil(read.stored());
    return values;
  }

  private Read<K, V> answer(
      Collection<? extends K> keys,
      @Nullable AsyncBulkLoader<K, V> loader,
      ReadOptions<V> options,
      CallerThread caller) {
    Read<K, V> read = newRead(keys, loader, options, caller, Thread.currentThread());
    boolean answered = false;
    try {
      read.start();
      answered = caller.runUntil(read.answered);
    } finally {
      if (!answered) {
        read.abandon();
      }
    }
    if (!answered) {
      throw interrupted();
    }
    Throwable failure = read.failure();
    if (failure != null) {
      read.abandon();
      TwoLevelCache.<RuntimeException>rethrow(failure);
    }
    return read;
  }

  private <T extends @Nullable Object> CompletableFuture<T> readAsync(
      Collection<? extends K> keys,
      @Nullable AsyncBulkLoader<K, V> loader,
      ReadOptions<V> options,
      Function<Map<K, V>, T> extract) {
    return start(
        newRead(keys, loader, options, CallerContext.carriedTo(instance.executor), null), extract);
  }

  private CompletableFuture<@Nullable V> readOnCaller(
      K key, AsyncLoader<? super K, ? extends V> loader, ReadOptions<V> options) {
    BorrowedThreads threads = new BorrowedThreads(CallerContext.carriedTo(instance.executor));
    AsyncBulkLoader<K, V> watched = ofOneAsync(key, threads.watch(loader));
    Read<K, V> read = newRead(List.of(key), watched, options, threads, Thread.currentThread());
    CompletableFuture<@Nullable V> result = start(read, values -> values.get(key));
    if (!threads.runUntilLoaderReturnsOr(read.answered)) {
      result.completeExceptionally(interrupted());
      read.abandon();
    }
    return result;
  }

  private Read<K, V> newRead(
      Collection<? extends K> keys,
      @Nullable AsyncBulkLoader<K, V> loader,
      ReadOptions<V> options,
      Executor executor,
      @Nullable Thread blocked) {
    return new Read<>(
        cache,
        keys,
        new Reader<>(loader, options, instance.context(), executor, blocked, new WaitGraph.Node()));
  }

  private static CancellationException interrupted() {
    return new CancellationException("interrupted while waiting for a value");
  }

  private <T extends @Nullable Object> CompletableFuture<T> start(
      Read<K, V> read, Function<Map<K, V>, T> extract) {
    read.start();
    CompletableFuture<T> result = new CompletableFuture<>();
    // In the reader's context, so that reads chained onto a nested one are nested too.
    var unused =
        read.answered
            .thenRun(
                () ->
                    instance.within(
                        read.context(),
                        () ->
                            read.failure() == null
                                ? result.complete(extract.apply(read.values()))
                                : result.completeExceptionally(read.failure())))
            .exceptionally(
                failure -> {
                  result.completeExceptionally(failure);
                  return null;
                });
    return result;
  }

  private AsyncBulkLoader<K, V> ofOne(K key, Loader<? super K, ? extends V, ?> loader) {
    requireNonNull(loader, "loader");
    return (keys, load) -> completedFuture(only(key, loader.load(key, load)));
  }

  private AsyncBulkLoader<K, V> ofOneAsync(K key, AsyncLoader<? super K, ? extends V> loader) {
    requireNonNull(loader, "loader");
    return (keys, load) -> loader.load(key, load).thenApply(value -> only(key, value));
  }

  private AsyncBulkLoader<K, V> completed(BulkLoader<K, V, ?> loader) {
    requireNonNull(loader, "loader");
    return (keys, load) -> completedFuture(loader.load(keys, load));
  }

  private Map<K, V> only(K key, @Nullable V value) {
    return value == null ? Map.of() : Map.of(key, value);
  }

  /** The loader's own exception, whose type the caller has declared. */
  @SuppressWarnings("unchecked")
  private static <X extends Throwable> void rethrow(Throwable failure) throws X {
    throw (X) failure;
  }
}
