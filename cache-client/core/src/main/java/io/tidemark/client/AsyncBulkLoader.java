package io.tidemark.client;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** A {@link BulkLoader} that does not block. */
@FunctionalInterface
public interface AsyncBulkLoader<K, V> {
  CompletionStage<? extends Map<K, ? extends V>> load(Set<K> keys, BulkLoad<K> load)
      throws Exception;
}
