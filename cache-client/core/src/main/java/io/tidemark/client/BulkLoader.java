package io.tidemark.client;

import java.util.Map;
import java.util.Set;

/** Reads several values from the source at once. */
@FunctionalInterface
public interface BulkLoader<K, V, X extends Exception> {
  /** A key that the result leaves out is cached as absent. Keys not asked for are ignored. */
  Map<K, ? extends V> load(Set<K> keys, BulkLoad<K> load) throws X;
}
