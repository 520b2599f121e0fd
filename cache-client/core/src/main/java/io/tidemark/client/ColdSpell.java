package io.tidemark.client;

/**
 * Notices that Redis has nothing for a cache, as after a deploy or a whole-cache invalidation.
 * Asking for a lease also looks at the entry, so a miss can then do without its first round trip.
 *
 * <p>Threads may race: the worst is a round trip too many.
 */
final class ColdSpell {
  /** At a hit rate of 10%, one read in 800 has this many misses before it. */
  static final int MISSES = 64;

  private volatile int missesInARow;

  boolean isOn() {
    return missesInARow >= MISSES;
  }

  /** Redis has granted a lease, and had no value. */
  void missed() {
    int before = missesInARow;
    if (before < MISSES) {
      missesInARow = before + 1;
    }
  }

  /** Redis had a value, or gave no lease: a full one refuses them, and still answers reads. */
  void end() {
    if (missesInARow > 0) {
      missesInARow = 0;
    }
  }
}
