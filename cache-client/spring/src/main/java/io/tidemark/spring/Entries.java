package io.tidemark.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.tidemark.Target;
import io.tidemark.Text;
import io.tidemark.client.Integration;
import io.tidemark.client.Integration.Moment;
import io.tidemark.client.Load;
import io.tidemark.client.ReadOptions;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.TransactionScope;
import io.tidemark.spring.key.EntryKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One cache's entries in the client, by the application's keys. */
final class Entries {
  private static final Logger LOG = LoggerFactory.getLogger(Entries.class);
  private static final int MAX_ADVICE = 100;

  final LongAdder hits = new LongAdder();
  final LongAdder misses = new LongAdder();
  final TidemarkCache owner;
  final TaggedCache<String, Stored> cache;
  final Services services;

  private final Integration integration;
  private final Transactions transactions;
  private final Set<String> advised = ConcurrentHashMap.newKeySet();

  /** Whether any of the cache's methods is known to name tags or to read parts. */
  volatile boolean hasDependentLoader;

  /** Computes a value. It is given no load if the value will not be cached. */
  interface Source {
    @Nullable Object compute(@Nullable ActiveLoad load);
  }

  interface AsyncSource {
    CompletableFuture<@Nullable Object> compute(@Nullable ActiveLoad load);
  }

  /**
   * What an eviction of a key names.
   *
   * @param entry null if the key cannot be cached
   * @param aliases what reaches the entries of equal keys that have another text
   */
  record Names(Target.@Nullable Key entry, List<Target> aliases) {
    List<Target> all() {
      List<Target> all = new ArrayList<>(aliases);
      if (entry != null) {
        all.add(entry);
      }
      return all;
    }
  }

  Entries(TidemarkCache owner, TaggedCache<String, Stored> cache, Services services) {
    this.owner = owner;
    this.cache = cache;
    this.services = services;
    this.integration = services.integration();
    this.transactions = services.transactions();
  }

  @Nullable Object read(Object key, Reader reader, Source source) {
    Lookup lookup = lookup(EntryKey.of(key), reader);
    return lookup == null ? source.compute(null) : lookup.get(source);
  }

  CompletableFuture<@Nullable Object> readAsync(Object key, Reader reader, AsyncSource source) {
    Lookup lookup = lookup(EntryKey.of(key), reader);
    return lookup == null ? source.compute(null) : lookup.getAsync(source);
  }

  private @Nullable Lookup lookup(EntryKey key, Reader reader) {
    String text = textOf(key);
    ActiveLoad outer = ActiveLoad.current();
    // A service and its repository, say, may both cache the key.
    return text == null || (outer != null && outer.fills(owner, text))
        ? null
        : new Lookup(this, key, text, reader, outer);
  }

  @Nullable Stored find(EntryKey key) {
    String text = textOf(key);
    if (text == null) {
      return count(key, null);
    }
    try (TransactionScope scope = transactions.hasEvicted() ? transactions.openScope() : null) {
      Stored own = scope == null ? null : transactions.pendingPut(cache.name(), text);
      return count(key, own != null ? own : cache.getIfPresent(text));
    }
  }

  /** What is chained to the result stays on its caller's thread, where that may block. */
  CompletableFuture<@Nullable Stored> findAsync(EntryKey key) {
    String text = key.text();
    return text == null || Threads.mayBlock()
        ? completedFuture(find(key))
        : cache.getIfPresentAsync(text).thenApply(found -> count(key, found));
  }

  /**
   * Caches a value unless the key has one, and tells no other instance.
   *
   * @param since when the value may have been read, if before this call
   * @return what the key had
   */
  @Nullable Stored fill(
      EntryKey key, @Nullable Object value, @Nullable Moment since, boolean evenIfUncommitted) {
    String text = textOf(key);
    if (text == null) {
      return null;
    }
    AtomicBoolean taken = new AtomicBoolean();
    try (TransactionScope earlier = since == null ? null : integration.openTransactionScope(since);
        TransactionScope scope = transactions.openScope()) {
      long began = integration.now().stamp();
      Stored found =
          integration.get(
              cache,
              text,
              (k, load) -> {
                taken.set(true);
                Stored offered =
                    new Stored(
                        value, key.fingerprint(), Stored.UNDECLARED, began, Stored.UNCHECKED);
                describe(load, key, namesOf(key), offered);
                if (!evenIfUncommitted) {
                  transactions.markIfWritten(scope);
                }
                return offered;
              },
              new ReadOptions<>(stored -> stored.fingerprint == key.fingerprint(), false));
      return taken.get() ? null : found;
    }
  }

  Names namesOf(EntryKey key) {
    String text = key.text();
    String group = key.group();
    if (group == null) {
      return new Names(null, List.of(new Target.Cache(cache.name())));
    }
    return new Names(
        text == null ? null : new Target.Key(cache.name(), text),
        group.equals(text) ? List.of() : List.of(new Target.Key(cache.name(), group)));
  }

  /** The same, for an eviction that is going to happen. */
  Names evictedBy(EntryKey key) {
    Names names = namesOf(key);
    if (!names.aliases.isEmpty()) {
      advise(key);
    }
    return names;
  }

  /** Tells the client what it cannot see of a value that is being loaded. */
  void describe(Load load, EntryKey key, Names names, Stored stored) {
    if (names.entry == null) {
      advise(key);
      integration.skipCaching(load);
    }
    names.aliases.forEach(alias -> integration.dependOn(load, alias));
    if (stored.value == null) {
      integration.markAbsent(load);
    }
  }

  long localSize() {
    return integration.localSize(cache);
  }

  private @Nullable String textOf(EntryKey key) {
    String text = key.text();
    if (text == null) {
      advise(key);
    }
    return text;
  }

  private void advise(EntryKey key) {
    String advice = key.advice();
    if (advice != null && advised.size() < MAX_ADVICE && advised.add(advice)) {
      LOG.warn("In cache {}: {}", Text.quote(cache.name()), advice);
    }
  }

  /** For a reader that has no loader, and so cannot find out which tags a put lacks. */
  private boolean mayHaveOutlivedItsTags(Stored stored) {
    return hasDependentLoader
        && stored.isUntaggedPut()
        && (ActiveLoad.current() != null
            || integration.isAnythingOutsideInvalidated(cache.name(), stored.putAt));
  }

  private @Nullable Stored count(EntryKey key, @Nullable Stored found) {
    boolean hit =
        found != null && found.fingerprint == key.fingerprint() && !mayHaveOutlivedItsTags(found);
    (hit ? hits : misses).increment();
    return hit ? found : null;
  }
}
