package io.tidemark.spring;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Catches a call as it comes out of a decorator of one of our caches.
 *
 * <p>A decorator cannot be bypassed, since it may add a tenant to each key or encrypt each value.
 * So it gets the calls that Spring would make, and what it passes on is handled as the annotation
 * asks.
 */
record Redirect(TidemarkCache cache, Method method, Handler handler) {
  enum Method {
    GET,
    RETRIEVE,
    PUT,
    EVICT
  }

  /** Takes the place of the cache's method. Clearing is evicting with no key. */
  interface Handler {
    @Nullable Object handle(@Nullable Object key, @Nullable Object value);
  }

  /** The arguments of a put or an eviction. */
  record Arguments(@Nullable Object key, @Nullable Object value) {}

  private static final ThreadLocal<@Nullable Redirect> EXPECTED = new ThreadLocal<>();

  /** The handler for this call of the cache, if it is the one that this thread is expecting. */
  static @Nullable Handler claim(TidemarkCache cache, Method method) {
    Redirect expected = EXPECTED.get();
    if (expected == null || !expected.cache.equals(cache) || expected.method != method) {
      return null;
    }
    EXPECTED.remove();
    return expected.handler;
  }

  <T extends @Nullable Object> T during(Supplier<T> call) {
    Redirect before = EXPECTED.get();
    EXPECTED.set(this);
    try {
      return call.get();
    } finally {
      EXPECTED.set(before);
    }
  }

  /** What {@code ours} is asked to put. Null if the decorator keeps the call to itself. */
  static @Nullable Arguments put(
      Cache outer, TidemarkCache ours, Object key, @Nullable Object value) {
    return ours.equals(outer)
        ? new Arguments(key, value)
        : caught(ours, Method.PUT, () -> outer.put(key, value));
  }

  /** The same for an eviction, which with no key is of everything. */
  static @Nullable Arguments evict(Cache outer, TidemarkCache ours, @Nullable Object key) {
    return ours.equals(outer)
        ? new Arguments(key, null)
        : caught(ours, Method.EVICT, key == null ? outer::clear : () -> outer.evict(key));
  }

  private static @Nullable Arguments caught(TidemarkCache ours, Method method, Runnable call) {
    AtomicReference<@Nullable Arguments> caught = new AtomicReference<>();
    Handler note = (key, value) -> caught.getAndSet(new Arguments(key, value));
    return new Redirect(ours, method, note)
        .<@Nullable Arguments>during(
            () -> {
              withoutDeferral(call);
              return caught.get();
            });
  }

  /** A transaction-aware decorator would hold the call until the commit. We do that ourselves. */
  private static void withoutDeferral(Runnable call) {
    if (!TransactionSynchronizationManager.isSynchronizationActive()) {
      call.run();
      return;
    }
    List<TransactionSynchronization> all = TransactionSynchronizationManager.getSynchronizations();
    TransactionSynchronizationManager.clearSynchronization();
    try {
      call.run();
    } finally {
      TransactionSynchronizationManager.initSynchronization();
      all.forEach(TransactionSynchronizationManager::registerSynchronization);
    }
  }
}
