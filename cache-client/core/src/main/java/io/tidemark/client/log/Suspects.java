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
  private static final int SLOT_BITS = 12;
  private static final int SLOTS = 1 << SLOT_BITS;
  private static final int MOST_TARGETS = Long.SIZE / SLOT_BITS;

  /** Every target counts as being in this slot too. */
  private static final int ANY = SLOTS - 1;

  private final AtomicLongArray namedIn = new AtomicLongArray(SLOTS);
  private volatile long everythingIn;

  /** A value's slots in one number, since an array would cost each hit a cache miss. */
  static long slotsOf(long[] hashes) {
    if (hashes.length > MOST_TARGETS) {
      return ANY;
    }
    long slots = 0;
    for (long hash : hashes) {
      slots = slots << SLOT_BITS | slot(hash);
    }
    return slots;
  }

  /** Before {@code version} is published. */
  void add(long hash, long version) {
    namedIn.setRelease(slot(hash), version);
    namedIn.setRelease(ANY, version);
  }

  /** Likewise, for a change that is not one of single tags and keys. */
  void addEverything(long version) {
    everythingIn = version;
  }

  /** Whether anything published after {@code version} may concern a value with these slots. */
  boolean include(long slots, long version) {
    for (long rest = slots; rest != 0; rest >>>= SLOT_BITS) {
      if (namedIn.getOpaque((int) rest & (SLOTS - 1)) > version) {
        return true;
      }
    }
    return everythingIn > version;
  }

  /** Never 0, which ends a value's slots. */
  private static int slot(long hash) {
    return Math.max(1, (int) (hash >>> (Long.SIZE - SLOT_BITS)));
  }
}
