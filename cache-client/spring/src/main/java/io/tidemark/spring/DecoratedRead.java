package io.tidemark.spring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ObjectUtils;

/**
 * A cached method's read of one of our caches through a decorator. The whole read happens inside
 * the decorator's {@code get}, which sees a hit, or a put and a miss. See {@link Redirect}.
 */
final class DecoratedRead {
  /** What the method returned, and what the decorator made of it. */
  private record Loaded(@Nullable Object result, @Nullable Object stored) {}

  private final Cache decorator;
  private final TidemarkCache ours;
  private final Object key;
  private final Reader reader;

  /** Gives the value of a hit that the decorator had from elsewhere. */
  private final Function<Cache.ValueWrapper, @Nullable Object> foreignHit;

  private volatile boolean reached;
  private volatile @Nullable Loaded loaded;
  private volatile @Nullable Loaded answer;

  /** Kept from the decorator, which could take it for a fault of the cache. */
  private volatile @Nullable Throwable failure;

  DecoratedRead(
      Cache decorator,
      TidemarkCache ours,
      Object key,
      Reader reader,
      Function<Cache.ValueWrapper, @Nullable Object> foreignHit) {
    this.decorator = decorator;
    this.ours = ours;
    this.key = key;
    this.reader = reader;
    this.foreignHit = foreignHit;
  }

  @Nullable Object get(Entries.Source source, OtherCaches errors) {
    Redirect.Handler read =
        (innerKey, none) -> {
          try {
            return settle(
                ours.entries.read(
                    requireNonNull(innerKey),
                    reader,
                    load -> put(innerKey, load, source.compute(load))),
                null);
          } catch (Throwable thrown) {
            return settle(null, thrown);
          }
        };
    Cache.ValueWrapper hit =
        new Redirect(ours, Redirect.Method.GET, read)
            .<Cache.@Nullable ValueWrapper>during(() -> errors.get(decorator, key));
    return isAnswered(hit) ? valueOf(hit) : source.compute(null);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The handler's future is what retrieve returns.
  CompletableFuture<@Nullable Object> getAsync(Entries.AsyncSource source) {
    Redirect.Handler read =
        (innerKey, none) ->
            ours.entries
                .readAsync(
                    requireNonNull(innerKey),
                    reader,
                    load -> source.compute(load).thenApply(result -> put(innerKey, load, result)))
                .handle(this::settle);
    CompletableFuture<?> found =
        new Redirect(ours, Redirect.Method.RETRIEVE, read)
            .<@Nullable CompletableFuture<?>>during(() -> decorator.retrieve(key));
    return (found == null ? completedFuture(null) : found)
        .thenCompose(
            value -> {
              Cache.ValueWrapper hit =
                  value == null || value instanceof Cache.ValueWrapper
                      ? (Cache.ValueWrapper) value
                      : new SimpleValueWrapper(value);
              return isAnswered(hit) ? completedFuture(valueOf(hit)) : source.compute(null);
            });
  }

  private @Nullable Object put(
      Object innerKey, @Nullable ActiveLoad load, @Nullable Object result) {
    Object stored = result;
    if (load != null && !load.isRefused()) {
      Redirect.Arguments put = Redirect.put(decorator, ours, key, result);
      if (put != null && ObjectUtils.nullSafeEquals(put.key(), innerKey)) {
        stored = put.value();
      } else {
        load.refuse();
      }
    }
    loaded = new Loaded(result, stored);
    return stored;
  }

  /** Returns what the decorator is to get from our cache. */
  @SuppressWarnings("ReferenceEquality") // Whoever ran the loader gets the very object.
  private Cache.@Nullable ValueWrapper settle(@Nullable Object value, @Nullable Throwable thrown) {
    reached = true;
    failure = thrown;
    Loaded own = loaded;
    answer = own != null && own.stored == value ? own : null;
    return thrown != null || answer != null ? null : new SimpleValueWrapper(value);
  }

  private boolean isAnswered(Cache.@Nullable ValueWrapper hit) {
    Throwable thrown = failure;
    if (thrown != null) {
      throw Futures.rethrow(thrown);
    }
    return answer != null || hit != null;
  }

  private @Nullable Object valueOf(Cache.@Nullable ValueWrapper hit) {
    Loaded own = answer;
    if (own != null) {
      return own.result;
    }
    return reached ? requireNonNull(hit).get() : foreignHit.apply(requireNonNull(hit));
  }
}
