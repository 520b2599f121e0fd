package io.tidemark.spring;

import static java.util.Objects.requireNonNull;

import io.tidemark.Target;
import io.tidemark.client.Integration.Moment;
import io.tidemark.spring.key.EntryKey;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;

/** Spring's {@code Cache}, for those who use it directly. Annotations go to its {@link Entries}. */
final class TidemarkCache implements Cache {
  final Entries entries;

  final LongAdder puts = new LongAdder();

  private final String name;
  private final Services services;
  private final Reader reader = new Reader("Cache", ValueType.ANY, true, false);
  private final Misses misses = new Misses();

  TidemarkCache(String name, TidemarkProperties.CacheOptions options, Services services) {
    this.name = name;
    this.services = services;
    this.entries =
        new Entries(
            this,
            options
                .applyTo(
                    services
                        .tidemark()
                        .cache(name, String.class, new StoredCodec(services.objects())))
                .build(),
            services);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public Object getNativeCache() {
    return entries.cache;
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    Redirect.Handler redirected = Redirect.claim(this, Redirect.Method.GET);
    if (redirected != null) {
      return (ValueWrapper) redirected.handle(key, null);
    }
    EntryKey entry = EntryKey.of(key);
    Moment before = services.transactions().dataAge();
    Stored found = entries.find(entry);
    if (found == null && before != null) {
      misses.record(caller(), textOf(entry), before);
    } else if (found != null) {
      misses.forgetRecent(caller(), textOf(entry));
    }
    return wrap(found);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    if (type != null) {
      services.objects().allow(type);
    }
    ValueWrapper found = get(key);
    Object value = found == null ? null : found.get();
    if (value != null && type != null && !ClassUtils.isAssignableValue(type, value)) {
      throw new IllegalStateException(
          "the cached value is a %s, and not a %s"
              .formatted(value.getClass().getName(), type.getName()));
    }
    return (T) value;
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    return (T)
        entries.read(
            key,
            reader,
            load -> {
              try {
                return loader.call();
              } catch (Exception e) {
                throw new ValueRetrievalException(key, loader, e);
              }
            });
  }

  @Override
  public CompletableFuture<?> retrieve(Object key) {
    Redirect.Handler redirected = Redirect.claim(this, Redirect.Method.RETRIEVE);
    if (redirected != null) {
      return (CompletableFuture<?>) requireNonNull(redirected.handle(key, null));
    }
    EntryKey entry = EntryKey.of(key);
    Moment before = services.integration().now();
    return entries
        .findAsync(entry)
        .thenApply(
            found -> {
              if (found == null) {
                misses.record(Misses.ANYONE, textOf(entry), before);
              }
              return wrap(found);
            });
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    return (CompletableFuture<T>)
        entries.readAsync(key, reader, load -> (CompletableFuture<@Nullable Object>) loader.get());
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    if (isRedirected(Redirect.Method.PUT, key, value)) {
      return;
    }
    EntryKey entry = EntryKey.of(key);
    Moment missed = misses.take(caller(), textOf(entry));
    if (missed != null && !services.evictions().arePossible()) {
      puts.increment();
      entries.fill(entry, value, missed, false);
      return;
    }
    Moment began = missed != null ? missed : services.transactions().dataAge();
    Changes changes = new Changes();
    changes.put(
        this, entry, value, began == null ? null : new Write(this, began, ValueType.ANY, false));
    Futures.join(services.evictions().submit(changes));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    EntryKey entry = EntryKey.of(key);
    // Callers race for the key, so it cannot wait for a commit. A rollback takes it back.
    Transaction transaction = services.transactions().current();
    boolean revocable =
        transaction != null && transaction.isOpen() && services.evictions().arePossible();
    Stored existing = entries.fill(entry, value, misses.take(caller(), textOf(entry)), revocable);
    if (existing == null) {
      puts.increment();
      if (revocable) {
        requireNonNull(transaction).sendAfterRollback(evicting(key), services.evictions());
      }
    }
    return wrap(existing);
  }

  @Override
  public void evict(Object key) {
    if (!isRedirected(Redirect.Method.EVICT, key, null)) {
      Futures.join(services.evictions().submit(evicting(key)));
    }
  }

  @Override
  public boolean evictIfPresent(Object key) {
    String text = EntryKey.of(key).text();
    boolean present = text != null && entries.cache.getIfPresent(text) != null;
    Futures.join(services.evictions().submitAtOnce(evicting(key)));
    return present;
  }

  @Override
  public void clear() {
    if (!isRedirected(Redirect.Method.EVICT, null, null)) {
      Futures.join(services.evictions().submit(clearing()));
    }
  }

  /** Returns false, as Spring asks where it is not known whether there were entries. */
  @Override
  public boolean invalidate() {
    Futures.join(services.evictions().submitAtOnce(clearing()));
    return false;
  }

  private boolean isRedirected(
      Redirect.Method method, @Nullable Object key, @Nullable Object value) {
    Redirect.Handler redirected = Redirect.claim(this, method);
    if (redirected != null) {
      redirected.handle(key, value);
    }
    return redirected != null;
  }

  private long caller() {
    return services.transactions().caller();
  }

  private static String textOf(EntryKey key) {
    return String.valueOf(key.text());
  }

  private Changes evicting(Object key) {
    EntryKey entry = EntryKey.of(key);
    misses.forget(caller(), textOf(entry));
    Changes changes = new Changes();
    changes.evict(this, entry);
    return changes;
  }

  private Changes clearing() {
    misses.forgetAll(caller());
    Changes changes = new Changes();
    changes.add(new Target.Cache(getName()));
    return changes;
  }

  private static @Nullable ValueWrapper wrap(@Nullable Stored stored) {
    return stored == null ? null : new SimpleValueWrapper(stored.value);
  }
}
