package io.tidemark.bench.contender;

/** A way of caching: its write service, and as many read services as a scenario starts. */
public interface Contender extends AutoCloseable {
  String name();

  String redisUri();

  /** Starts an instance, which lasts until this contender is closed. */
  Reader startReader(CacheSpec spec, Source source);

  /** Invalidates from the write service, and returns once no reader serves the tag's entries. */
  void invalidateTag(String tag) throws InterruptedException;

  /**
   * Waits until all that has been invalidated has left Redis.
   *
   * @return when it had, by {@link System#nanoTime}
   */
  long awaitPurge() throws InterruptedException;

  @Override
  void close();
}
