package io.tidemark.spring;

import io.tidemark.client.Integration;
import io.tidemark.client.Load;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A load or a write, as the annotated method that runs inside it can find it. */
final class ActiveLoad {
  /** Holds a load, or weakly an inherited one: a pool's thread can outlive the application. */
  private static final ThreadLocal<@Nullable Object> CURRENT =
      new InheritableThreadLocal<>() {
        @Override
        protected @Nullable Object childValue(@Nullable Object parents) {
          ActiveLoad load = resolve(parents);
          return load == null ? null : new WeakReference<>(load.heir());
        }
      };

  /** The client's own. */
  final Load load;

  private final Integration integration;
  private final TidemarkCache cache;
  private final @Nullable String key;
  private final @Nullable ActiveLoad outer;
  private @Nullable ActiveLoad heir;
  private volatile boolean refused;
  private volatile boolean tagged;

  /** A write has no {@code key}. */
  ActiveLoad(
      Load load,
      Integration integration,
      TidemarkCache cache,
      @Nullable String key,
      @Nullable ActiveLoad outer) {
    this.load = load;
    this.integration = integration;
    this.cache = cache;
    this.key = key;
    this.outer = outer;
  }

  static @Nullable ActiveLoad current() {
    return resolve(CURRENT.get());
  }

  static <T extends @Nullable Object> T within(@Nullable ActiveLoad load, Supplier<T> work) {
    if (load == null) {
      return work.get();
    }
    Object before = CURRENT.get();
    CURRENT.set(load);
    try {
      return load.load.nest(work);
    } finally {
      CURRENT.set(before);
    }
  }

  /** Makes {@code task} part of this thread's load, if it runs before that has ended. */
  static Runnable carriedBy(Runnable task) {
    ActiveLoad load = current();
    if (load == null) {
      return task;
    }
    ActiveLoad inherited = load.heir();
    return () ->
        within(
            inherited.hasEnded() ? null : inherited,
            () -> {
              task.run();
              return true;
            });
  }

  /** Whether this load, or one that it is part of, will give the key its value. */
  boolean fills(TidemarkCache otherCache, String otherKey) {
    return (cache.equals(otherCache) && otherKey.equals(key) && !hasEnded())
        || (outer != null && outer.fills(otherCache, otherKey));
  }

  void tag(Collection<String> tags) {
    load.tag(tags);
    tagged = true;
  }

  /** Its value is made from data of unknown age, so neither it nor an outer one is cached. */
  void expire() {
    heir().load.ttl(Duration.ZERO);
  }

  boolean isTagged() {
    return tagged;
  }

  /** Its value is not to be cached. */
  void refuse() {
    refused = true;
  }

  boolean isRefused() {
    return refused;
  }

  private boolean hasEnded() {
    return integration.hasEnded(load);
  }

  /** See {@link Integration#heir}. */
  private synchronized ActiveLoad heir() {
    if (heir == null) {
      Load inherited = integration.heir(load);
      heir =
          inherited.equals(load) ? this : new ActiveLoad(inherited, integration, cache, key, outer);
    }
    return heir;
  }

  private static @Nullable ActiveLoad resolve(@Nullable Object held) {
    if (held instanceof WeakReference<?> inherited) {
      return inherited.get() instanceof ActiveLoad load && !load.hasEnded() ? load : null;
    }
    return (ActiveLoad) held;
  }
}
