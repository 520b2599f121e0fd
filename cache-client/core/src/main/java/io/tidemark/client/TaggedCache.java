package io.tidemark.client;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A cache in this process (L1) and in Redis (L2), whose entries are invalidated by tag, by key or
 * all at once.
 *
 * <p>A key is loaded once per region, however many callers want it. The caller who ran the loader
 * gets what it returned or threw. The others get the value, as a copy unless it is deeply
 * immutable, and an exception only if the source has failed. A fault in Redis, Kafka or the
 * invalidator never reaches a caller.
 *
 * <p>Any method that loads may throw {@link SourceUnavailableException}. A blocking method whose
 * thread is interrupted while it waits throws {@link java.util.concurrent.CancellationException}
 * and leaves the interrupt set.
 */
public interface TaggedCache<K, V> {
  /** The most keys that one call takes. */
  int MAX_KEYS = 1_000_000;

  String name();

  /** The cached value, or else the loader's, which runs on this thread. Null if there is none. */
  <X extends Exception> @Nullable V get(K key, Loader<? super K, ? extends V, X> loader) throws X;

  /** The values that exist, in the order of {@code keys}. The loader gets the missing keys. */
  <X extends Exception> Map<K, V> getAll(Collection<? extends K> keys, BulkLoader<K, V, X> loader)
      throws X;

  /** The value in L1 or L2. Null if there is none, or if it is cached as absent. */
  @Nullable V getIfPresent(K key);

  /**
   * Like {@link #get}, without blocking. The loader is called, and the future completed, on the
   * {@linkplain Tidemark.Builder#executor executor}. Cancelling the future affects no other caller.
   */
  CompletableFuture<@Nullable V> getAsync(K key, AsyncLoader<? super K, ? extends V> loader);

  CompletableFuture<Map<K, V>> getAllAsync(
      Collection<? extends K> keys, AsyncBulkLoader<K, V> loader);

  CompletableFuture<@Nullable V> getIfPresentAsync(K key);

  /**
   * Fills both levels in batches, loading only what Redis lacks. One batch is stored while the next
   * is loaded.
   *
   * @param progress is told after each batch how many keys are done
   */
  <X extends Exception> void warm(
      Iterable<? extends K> keys, BulkLoader<K, V, X> loader, LongConsumer progress) throws X;

  /**
   * Writes through: runs {@code writer}, which commits a change and returns the new value;
   * invalidates the key in every region; and caches the value unless another write of the key may
   * have raced it. Needs a {@linkplain Tidemark.Builder#publisher publisher}.
   *
   * @throws java.util.concurrent.CompletionException if the change is committed but Kafka did not
   *     take its invalidation
   */
  <X extends Exception> @Nullable V put(K key, Loader<? super K, ? extends V, X> writer) throws X;
}
