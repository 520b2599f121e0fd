package io.tidemark.acceptance;

import io.tidemark.client.BulkLoader;
import io.tidemark.client.Loader;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A source in which every row is its own version number, starting at 1. It counts its reads. */
public final class Database {
  private final Map<Object, Integer> versions = new ConcurrentHashMap<>();
  private final AtomicInteger reads = new AtomicInteger();

  public int read(Object key) {
    reads.incrementAndGet();
    return versions.getOrDefault(key, 1);
  }

  /** Returns the new version. */
  public int write(Object key) {
    return versions.merge(key, 2, (old, unused) -> old + 1);
  }

  public int reads() {
    return reads.get();
  }

  /** Names the tags only after reading. */
  public <K> Loader<K, Integer, RuntimeException> loader(String... tags) {
    return (key, load) -> {
      int version = read(key);
      load.tag(tags);
      return version;
    };
  }

  /** Reads, and then stops at the gate with what it has read. */
  public <K> Loader<K, Integer, RuntimeException> loader(Gate gate, String... tags) {
    return (key, load) -> {
      int version = read(key);
      gate.pass();
      load.tag(tags);
      return version;
    };
  }

  public <K> BulkLoader<K, Integer, RuntimeException> bulkLoader(String... tags) {
    return (keys, load) -> {
      Map<K, Integer> rows = new HashMap<>();
      keys.forEach(key -> rows.put(key, read(key)));
      load.tag(tags);
      return rows;
    };
  }
}
