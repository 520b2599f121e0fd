package io.tidemark.client;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * On whose behalf a flight is led.
 *
 * @param loader null if the reader takes only what is cached
 * @param thread the one that is blocked while the reader waits, if one is
 * @param node one for all of the reader's loads: they may share a thread, and so wait together
 */
record Reader<K, V>(
    @Nullable AsyncBulkLoader<K, V> loader,
    ReadOptions<V> options,
    Context context,
    Executor executor,
    @Nullable Thread thread,
    WaitGraph.Node node) {

  boolean accepts(Copy<V> copy, @Nullable V value) {
    return !context.hasChanged(copy) && (value == null || options.accepts().test(value));
  }

  /** The same reader, for a load that nobody waits for. */
  Reader<K, V> detached(Executor refresher) {
    return new Reader<>(loader, options, Context.NONE, refresher, null, new WaitGraph.Node());
  }
}
