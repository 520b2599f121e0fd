package io.tidemark.client;

import org.jspecify.annotations.Nullable;

/** Reads one value from the source. */
@FunctionalInterface
public interface Loader<K, V, X extends Exception> {
  /** Returns null if there is no such value, which is cached too, under the tags named. */
  @Nullable V load(K key, Load load) throws X;
}
