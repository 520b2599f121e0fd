package io.tidemark.client.log;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * For each target, the newest frame that named it, in 4 MiB that never need pruning. A target has
 * two slots, which it shares with others. Slots only rise, so sharing can cost a miss and never
 * gives a stale hit. One thread writes at a time.
 */
final class NewestTable {
  private static final int MASK = (1 << 19) - 1;

  private final AtomicLongArray slots = new AtomicLongArray(MASK + 1);

  void record(long hash, long seq) {
    raise(first(hash), seq);
    raise(second(hash), seq);
  }

  boolean namedAfter(long hash, long time) {
    return slots.getOpaque(first(hash)) > time && slots.getOpaque(second(hash)) > time;
  }

  private void raise(int slot, long seq) {
    if (slots.getPlain(slot) < seq) {
      slots.setOpaque(slot, seq);
    }
  }

  // Neither uses the low bits, which choose the bucket.
  private static int first(long hash) {
    return (int) (hash >>> 20) & MASK;
  }

  private static int second(long hash) {
    return (int) (hash >>> 40) & MASK;
  }
}
