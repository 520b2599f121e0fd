package io.tidemark.client;

/**
 * Notices that Redis has nothing for a cache, as when it is new, or a wide tag has been purged.
 * Asking for a lease also looks at the entry, so a miss can then do without its first round trip.
 *
 * <p>Threads may race: the worst is a round trip too many.
 */
final class ColdSpell {
  /** At a hit rate of 10%, one read in 800 has this many misses before it. */
  private static final int MISSES = 64;

  private volatile int missesInARow;

  boolean isOn() {
    return missesInARow >= MISSES;
  }

  void missed() {
    int before = missesInARow;
    if (before < MISSES) {
      missesInARow = before + 1;
    }
  }

  void end() {
    if (missesInARow > 0) {
      missesInARow = 0;
    }
  }
}
