package io.tidemark.spring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.tidemark.Invalidation;
import io.tidemark.client.Integration;
import io.tidemark.client.Integration.Moment;
import io.tidemark.client.Load;
import io.tidemark.client.PendingPut;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.TransactionScope;
import io.tidemark.protocol.ReservedTags;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One cache's reads: the client's, in the caller's transaction, of values that suit the reader. */
final class Entries {
  final LongAdder hits = new LongAdder();
  final LongAdder misses = new LongAdder();

  private final TidemarkCache owner;
  private final TaggedCache<String, Stored> cache;
  private final Duration absentTtl;
  private final Integration integration;
  private final Transactions transactions;

  /** Puts that have returned to their callers, and are not in the cache yet. */
  private final Map<String, CompletableFuture<?>> arriving = new ConcurrentHashMap<>();

  /** Computes a value. It is given no load if the value will not be cached. */
  interface Source {
    @Nullable Object compute(@Nullable ActiveLoad load);
  }

  interface AsyncSource {
    CompletableFuture<@Nullable Object> compute(@Nullable ActiveLoad load);
  }

  Entries(
      TidemarkCache owner,
      TaggedCache<String, Stored> cache,
      Integration integration,
      Transactions transactions) {
    this.owner = owner;
    this.cache = cache;
    this.absentTtl = integration.absentTtl(cache);
    this.integration = integration;
    this.transactions = transactions;
  }

  TaggedCache<String, Stored> cache() {
    return cache;
  }

  @Nullable Object read(String key, Reader reader, Source source) {
    ActiveLoad outer = ActiveLoad.current();
    if (outer != null && outer.fills(owner, key)) {
      return source.compute(null); // A service and its repository, say, both cache it.
    }
    Lookup lookup = new Lookup(key, reader, outer);
    Stored stored = lookup.get(source);
    if (lookup.suits(stored)) {
      return lookup.answer(stored);
    }
    if (stored.onlyFor == null) {
      Runnable forget = hide(key);
      try {
        stored = lookup.get(source);
      } finally {
        forget.run();
      }
    }
    return lookup.suits(stored) ? lookup.answer(stored) : source.compute(null);
  }

  CompletableFuture<@Nullable Object> readAsync(String key, Reader reader, AsyncSource source) {
    ActiveLoad outer = ActiveLoad.current();
    // The client's loader would run on another thread, outside the transaction that has written.
    if ((outer != null && outer.fills(owner, key)) || transactions.hasEvicted()) {
      return source.compute(null);
    }
    Lookup lookup = new Lookup(key, reader, outer);
    return lookup
        .getAsync(source)
        .thenCompose(
            stored -> {
              if (lookup.suits(stored) || requireNonNull(stored).onlyFor != null) {
                return completedFuture(stored);
              }
              Runnable forget = hide(key);
              return lookup.getAsync(source).whenComplete((again, failure) -> forget.run());
            })
        .thenCompose(
            stored ->
                lookup.suits(stored)
                    ? CompletableFuture.<@Nullable Object>completedFuture(lookup.answer(stored))
                    : ActiveLoad.within(outer, () -> source.compute(null)));
  }

  @Nullable Stored find(String key) {
    awaitPut(key);
    return count(transactions.hasEvicted() ? null : cache.getIfPresent(key));
  }

  CompletableFuture<@Nullable Stored> findAsync(String key) {
    if (transactions.hasEvicted()) {
      return completedFuture(count(null));
    }
    return afterPut(key, () -> cache.getIfPresentAsync(key)).thenApply(this::count);
  }

  /**
   * Caches a value unless the key has one, and tells no other instance.
   *
   * @param since when the value may have been read, if before this call
   * @return what the key had
   */
  @Nullable Stored fill(String key, @Nullable Object value, @Nullable Moment since) {
    awaitPut(key);
    Stored offered = owner.codec.detach(new Stored(value, null, true));
    if (offered == null) {
      return cache.getIfPresent(key);
    }
    AtomicBoolean taken = new AtomicBoolean();
    try (TransactionScope earlier = since == null ? null : integration.openTransactionScope(since);
        TransactionScope scope = transactions.openScope()) {
      Stored found =
          cache.get(
              key,
              (text, load) -> {
                taken.set(true);
                limitAbsence(value, load);
                allowForUnknownTags(offered, load);
                transactions.markIfWritten(scope);
                return offered;
              });
      return taken.get() ? null : found;
    }
  }

  Load beginWrite(Moment began) {
    return integration.beginWrite(cache, began);
  }

  PendingPut<String, Stored> prepare(String key, Stored stored, Load write) {
    limitAbsence(stored.value, write);
    allowForUnknownTags(stored, write);
    return integration.prepare(cache, key, stored, write);
  }

  /** Has the key's readers wait for the put, which takes a bounded time. */
  void expect(String key, PendingPut<?, ?> put) {
    CompletableFuture<?> settled = put.settled();
    arriving.put(key, settled);
    var unused = settled.thenRun(() -> arriving.remove(key, settled));
  }

  long localSize() {
    return integration.localSize(cache);
  }

  /** Makes the next read load the key, and so replace the entry. */
  private Runnable hide(String key) {
    return integration.obey(Invalidation.builder().key(cache.name(), key).build());
  }

  /** A method might have given this value any tag, so it lasts only until one is invalidated. */
  private void allowForUnknownTags(Stored stored, Load load) {
    if (stored.untagged && (stored.declared != null || owner.codec.isUsedByAMethod())) {
      load.tag(ReservedTags.ANY);
      stored.diesWithAnyTag = true;
    }
  }

  private void limitAbsence(@Nullable Object value, Load load) {
    if (value == null) {
      load.ttl(absentTtl);
    }
  }

  private void awaitPut(String key) {
    CompletableFuture<?> put = arriving.get(key);
    if (put != null) {
      put.join();
    }
  }

  private <T extends @Nullable Object> CompletableFuture<T> afterPut(
      String key, Supplier<CompletableFuture<T>> read) {
    CompletableFuture<?> put = arriving.get(key);
    if (put == null) {
      return read.get();
    }
    ActiveLoad outer = ActiveLoad.current();
    return put.thenComposeAsync(settled -> ActiveLoad.within(outer, read), integration.executor());
  }

  private @Nullable Stored count(@Nullable Stored found) {
    (found == null ? misses : hits).increment();
    return found;
  }

  /** One caller's read of one key. */
  private final class Lookup {
    private final String key;
    private final Reader reader;
    private final @Nullable ActiveLoad outer;
    private final Thread caller = Thread.currentThread();
    private boolean loaded;

    Lookup(String key, Reader reader, @Nullable ActiveLoad outer) {
      this.key = key;
      this.reader = reader;
      this.outer = outer;
    }

    Stored get(Source source) {
      awaitPut(key);
      try (TransactionScope scope = transactions.openScope()) {
        return requireNonNull(
            cache.get(
                key,
                (text, load) -> {
                  ActiveLoad active = begin(load);
                  try {
                    return end(active, active.<@Nullable Object>nest(() -> source.compute(active)));
                  } finally {
                    // Afterwards, since the method itself may have written or flushed.
                    if (Thread.currentThread().equals(caller)) {
                      transactions.markIfWritten(scope);
                    }
                  }
                }));
      }
    }

    CompletableFuture<@Nullable Stored> getAsync(AsyncSource source) {
      return afterPut(
          key,
          () ->
              cache.getAsync(
                  key,
                  (text, load) -> {
                    ActiveLoad active = begin(load);
                    return active
                        .nest(() -> source.compute(active))
                        .thenApply(value -> end(active, value));
                  }));
    }

    boolean suits(@Nullable Stored stored) {
      Object onlyFor = requireNonNull(stored).onlyFor;
      return (onlyFor == null || equals(onlyFor))
          && reader.accepts(stored, outer != null, integration);
    }

    @Nullable Object answer(@Nullable Stored stored) {
      if (!loaded) {
        hits.increment();
      }
      return requireNonNull(stored).handOut();
    }

    private ActiveLoad begin(Load load) {
      loaded = true;
      misses.increment();
      return new ActiveLoad(load, owner, key, outer);
    }

    private Stored end(ActiveLoad active, @Nullable Object value) {
      if (!active.hasOwnTtl()) {
        limitAbsence(value, active.load);
      }
      Stored made = reader.loaded(value, integration.hasDependencies(active.load));
      Stored kept = active.isRefused() ? null : owner.codec.detach(made);
      if (kept != null) {
        return kept;
      }
      integration.skipCaching(active.load);
      // What `unless` refuses may be one user's own. An absence is not, and spares the source a
      // herd.
      if (value != null) {
        made.onlyFor = this;
      }
      return made;
    }
  }
}
