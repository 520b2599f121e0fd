package io.tidemark.client;

/** A load of several keys. Its own methods apply to all of them. */
public interface BulkLoad<K> extends Load {
  /**
   * The load of one key.
   *
   * @throws IllegalArgumentException if the loader was not asked for {@code key}
   */
  Load of(K key);
}
