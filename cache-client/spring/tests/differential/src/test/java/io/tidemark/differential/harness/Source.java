package io.tidemark.differential.harness;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The data behind all instances of an application. It counts how often cached methods run. */
public final class Source {
  private final Map<Object, String> rows = new ConcurrentHashMap<>();
  private final AtomicInteger loads = new AtomicInteger();
  private volatile Object lastLoaded;

  public void write(Object key, String value) {
    rows.put(key, value);
  }

  /** Counts as a load. */
  public String read(Object key) {
    return loaded(rows.get(key));
  }

  /** Counts a load that is about to return {@code value}. */
  public <T> T loaded(T value) {
    loads.incrementAndGet();
    lastLoaded = value;
    return value;
  }

  public Object lastLoaded() {
    return lastLoaded;
  }

  int takeLoads() {
    return loads.getAndSet(0);
  }

  void reset() {
    rows.clear();
    loads.set(0);
  }
}
