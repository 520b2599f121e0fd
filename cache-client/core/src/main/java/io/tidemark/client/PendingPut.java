package io.tidemark.client;

import io.tidemark.client.log.Stamped;
import io.tidemark.client.log.Watches;
import io.tidemark.protocol.TargetId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A written value whose invalidation has yet to be {@linkplain Integration#publish published}. It
 * holds no resource, and may be dropped.
 */
public final class PendingPut<K, V> {
  private final CacheState<K, V> cache;
  private final K key;
  private final @Nullable V value;
  private final Lineage lineage;
  private final long logVersionBefore;
  private final CompletableFuture<@Nullable Void> settled = new CompletableFuture<>();

  PendingPut(CacheState<K, V> cache, K key, V value, RunningLoad<?> write) {
    this.cache = cache;
    this.key = key;
    this.lineage = write.lineageSoFar();
    this.logVersionBefore = write.call().snapshot().logVersion();
    // The writer goes on before the value is stored, and may then change its own object.
    this.value =
        cache.settings.copyOnRead()
            ? cache.copies.fromLoad(id(), value, lineage, 0, cache.instance.now()).copy().value()
            : value;
  }

  /** Completes, always normally, once the published value has been cached or refused. */
  public CompletableFuture<@Nullable Void> settled() {
    return settled.copy();
  }

  /**
   * What {@link Integration#logVersion} is once the put has been published, unless the log has had
   * another frame with targets since the write began.
   */
  public long logVersionIfAlone() {
    return logVersionBefore + 2; // Its event is anticipated, and then applied.
  }

  /**
   * Call before publishing. The watch covers the log from now on, and the ordinary test covers it
   * from the start of the write until now.
   *
   * @param proof completes with whether the log has been applied up to the published event
   */
  void storeAfter(CompletableFuture<Boolean> proof) {
    Instance instance = cache.instance;
    Watches.Watch watch = instance.applied.watch(id());
    boolean untouched =
        instance.applied.spares(new Stamped(List.of(id()), lineage.data(), lineage.asked(), 0));
    long nanos = instance.now() - lineage.asked().local();
    var unused =
        proof
            .thenComposeAsync(
                proven ->
                    proven && untouched
                        ? WriteThrough.storeIfAlone(cache, key, value, lineage, watch, nanos)
                        : CompletableFuture.allOf(),
                instance.executor)
            .whenComplete(
                (stored, failure) -> {
                  watch.close();
                  settled.complete(null);
                });
  }

  private TargetId id() {
    return TargetId.of(cache.target(key));
  }
}
