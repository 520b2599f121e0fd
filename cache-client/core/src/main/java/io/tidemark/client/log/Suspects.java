package io.tidemark.client.log;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Which values have to repeat their test. Targets share a few thousand slots, each with the last
 * {@linkplain AppliedLog#version version} that named one of them.
 *
 * <p>It fits the processor's cache, and a value that it clears needs no write. So unrelated
 * invalidations cost a hit next to nothing. One thread writes at a time.
 */
final class Suspects {
  private static final int SLOTS = 1 << 12;

  private final AtomicLongArray namedIn = new AtomicLongArray(SLOTS);
  private volatile long everythingIn;

  /** Before {@code version} is published. */
  void add(long hash, long version) {
    namedIn.setRelease(slot(hash), version);
  }

  /** Likewise, for a change that is not one of single tags and keys. */
  void addEverything(long version) {
    everythingIn = version;
  }

  /** Whether anything published after {@code version} may concern these targets. */
  boolean include(long[] hashes, long version) {
    for (long hash : hashes) {
      if (namedIn.getOpaque(slot(hash)) > version) {
        return true;
      }
    }
    return everythingIn > version;
  }

  private static int slot(long hash) {
    return (int) (hash >>> 52);
  }
}
