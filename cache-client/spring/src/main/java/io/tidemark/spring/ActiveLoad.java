package io.tidemark.spring;

import io.tidemark.client.Load;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A load or a write, as the annotated method that runs inside it can find it. */
final class ActiveLoad implements Load {
  private static final ThreadLocal<@Nullable ActiveLoad> CURRENT = new ThreadLocal<>();

  /** The client's own. */
  final Load load;

  private final TidemarkCache cache;
  private final @Nullable String key;
  private final @Nullable ActiveLoad outer;
  private volatile boolean tagged;
  private volatile boolean ownTtl;
  private volatile boolean refused;

  /** A write has no {@code key}. */
  ActiveLoad(Load load, TidemarkCache cache, @Nullable String key, @Nullable ActiveLoad outer) {
    this.load = load;
    this.cache = cache;
    this.key = key;
    this.outer = outer;
  }

  static @Nullable ActiveLoad current() {
    return CURRENT.get();
  }

  static <T extends @Nullable Object> T within(@Nullable ActiveLoad load, Supplier<T> work) {
    return load == null ? work.get() : load.nest(work);
  }

  /** Whether this load, or one that it is part of, will give the key its value. */
  boolean fills(TidemarkCache otherCache, String otherKey) {
    return (cache.equals(otherCache) && otherKey.equals(key))
        || (outer != null && outer.fills(otherCache, otherKey));
  }

  /** Its value is not to be cached. */
  void refuse() {
    refused = true;
  }

  boolean isRefused() {
    return refused;
  }

  boolean hasOwnTtl() {
    return ownTtl;
  }

  boolean isTagged() {
    return tagged;
  }

  @Override
  public void tag(Collection<String> tags) {
    load.tag(tags);
    tagged = true;
  }

  @Override
  public void ttl(Duration ttl) {
    load.ttl(ttl);
    ownTtl = true;
  }

  @Override
  public void fromPrimary() {
    load.fromPrimary();
  }

  @Override
  public <T extends @Nullable Object> T nest(Supplier<T> reads) {
    ActiveLoad before = CURRENT.get();
    CURRENT.set(this);
    try {
      return load.nest(reads);
    } finally {
      CURRENT.set(before);
    }
  }
}
