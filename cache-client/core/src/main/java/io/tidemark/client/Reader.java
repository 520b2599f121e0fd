package io.tidemark.client;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * On whose behalf a flight is led.
 *
 * @param loader null if the reader takes only what is cached
 * @param node one for all of the reader's loads: they may share a thread, and so wait together
 */
record Reader<K, V>(
    @Nullable AsyncBulkLoader<K, V> loader,
    Context context,
    Executor executor,
    WaitGraph.Node node) {}
