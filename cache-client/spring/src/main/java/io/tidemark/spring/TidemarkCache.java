package io.tidemark.spring;

import io.tidemark.Target;
import io.tidemark.client.Integration.Moment;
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
  final StoredCodec codec;
  final LongAdder puts = new LongAdder();

  private final String name;
  private final Services services;
  private final Reader reader = new Reader();
  private final Misses misses = new Misses();

  TidemarkCache(String name, TidemarkProperties.CacheOptions options, Services services) {
    this.name = name;
    this.services = services;
    this.codec = new StoredCodec(services.types(), options.copyOnRead());
    this.entries =
        new Entries(
            this,
            options.applyTo(services.tidemark().cache(name, String.class, codec)).build(),
            services.integration(),
            services.transactions());
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public Object getNativeCache() {
    return entries.cache();
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    String text = CacheKeys.toText(key);
    Moment before = services.transactions().dataAge();
    Stored found = entries.find(text);
    if (found == null && before != null) {
      misses.record(text, before);
    }
    return wrap(found);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    if (type != null) {
      services.types().of(type);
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
            CacheKeys.toText(key),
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
    String text = CacheKeys.toText(key);
    Moment before = services.integration().now();
    return entries
        .findAsync(text)
        .thenApply(
            found -> {
              if (found == null) {
                misses.recordAsync(text, before);
              }
              return wrap(found);
            });
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    return (CompletableFuture<T>)
        entries.readAsync(
            CacheKeys.toText(key),
            reader,
            load -> (CompletableFuture<@Nullable Object>) loader.get());
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    String text = CacheKeys.toText(key);
    Moment missed = misses.take(text);
    if (missed != null && !services.evictions().arePossible()) {
      puts.increment();
      entries.fill(text, value, missed);
      return;
    }
    Moment began = missed != null ? missed : services.transactions().dataAge();
    Changes changes = new Changes();
    changes.put(
        this,
        text,
        new Stored(value, null, true),
        began == null ? null : entries.beginWrite(began));
    Futures.join(services.evictions().submit(changes));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    String text = CacheKeys.toText(key);
    Stored existing = entries.fill(text, value, misses.take(text));
    if (existing == null) {
      puts.increment();
    }
    return wrap(existing);
  }

  @Override
  public void evict(Object key) {
    Futures.join(services.evictions().submit(evicting(key)));
  }

  @Override
  public boolean evictIfPresent(Object key) {
    boolean present = entries.cache().getIfPresent(CacheKeys.toText(key)) != null;
    Futures.join(services.evictions().submitAtOnce(evicting(key)));
    return present;
  }

  @Override
  public void clear() {
    Futures.join(services.evictions().submit(clearing()));
  }

  /** Returns false, as Spring asks where it is not known whether there were entries. */
  @Override
  public boolean invalidate() {
    Futures.join(services.evictions().submitAtOnce(clearing()));
    return false;
  }

  private Changes evicting(Object key) {
    String text = CacheKeys.toText(key);
    misses.forget(text);
    Changes changes = new Changes();
    changes.add(new Target.Key(getName(), text));
    return changes;
  }

  private Changes clearing() {
    misses.forgetAll();
    Changes changes = new Changes();
    changes.add(new Target.Cache(getName()));
    return changes;
  }

  private static @Nullable ValueWrapper wrap(@Nullable Stored stored) {
    return stored == null ? null : new SimpleValueWrapper(stored.handOut());
  }
}
