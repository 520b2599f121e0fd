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
    Copy<V> copy = plainHit(key);
    if (copy == null) {
      return read(List.of(key), ofOne(key, loader)).get(key);
    }
    if (cache.audit != null && cache.audit.picks(copy)) {
      cache.audit.check(key, copy, ofOne(key, loader));
    }
    return copy.value();
  }

  @Override
  public <X extends Exception> Map<K, V> getAll(
      Collection<? extends K> keys, BulkLoader<K, V, X> loader) throws X {
    return read(keys, completed(loader));
  }

  @Override
  public @Nullable V getIfPresent(K key) {
    Copy<V> copy = plainHit(key);
    return copy != null ? copy.value() : read(List.of(key), null).get(key);
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(
      K key, AsyncLoader<? super K, ? extends V> loader) {
    Copy<V> copy = plainHit(key);
    if (copy == null) {
      return readAsync(List.of(key), ofOneAsync(key, loader), values -> values.get(key));
    }
    if (cache.audit != null && cache.audit.picks(copy)) {
      cache.audit.check(key, copy, ofOneAsync(key, loader));
    }
    return completedFuture(copy.value());
  }

  @Override
  public CompletableFuture<Map<K, V>> getAllAsync(
      Collection<? extends K> keys, AsyncBulkLoader<K, V> loader) {
    return readAsync(keys, requireNonNull(loader, "loader"), values -> values);
  }

  @Override
  public CompletableFuture<@Nullable V> getIfPresentAsync(K key) {
    return readAsync(List.of(key), null, values -> values.get(key));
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
      Read<K, V> read = answer(batch, completed(loader), caller);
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
  private @Nullable Copy<V> plainHit(K key) {
    Copy<V> copy = cache.local.policy().getIfPresentQuietly(requireNonNull(key, "key"));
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
      var unused = cache.local.getIfPresent(key);
    }
    cache.count(key, Result.L1);
    return copy;
  }

  private Map<K, V> read(Collection<? extends K> keys, @Nullable AsyncBulkLoader<K, V> loader) {
    CallerThread caller = new CallerThread();
    Read<K, V> read = answer(keys, loader, caller);
    Map<K, V> values = read.values();
    caller.runUntil(read.stored());
    return values;
  }

  private Read<K, V> answer(
      Collection<? extends K> keys, @Nullable AsyncBulkLoader<K, V> loader, CallerThread caller) {
    Read<K, V> read = new Read<>(cache, keys, loader, caller);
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
      throw new CancellationException("interrupted while waiting for a value");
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
      Function<Map<K, V>, T> extract) {
    Read<K, V> read = new Read<>(cache, keys, loader, instance.executor);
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
