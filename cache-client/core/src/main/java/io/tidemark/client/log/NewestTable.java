package io.tidemark.client.log;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * For each target, the newest frame that named it, in 4 MiB that never need pruning.
 *
 * <p>A target belongs to one row of eight slots. A slot has a time, and a few bits that tell
 * targets apart. A new target takes the place of its row's oldest, so a row remembers everything
 * after its oldest time, and for any earlier time answers that the target was named. Forgetting,
 * like two targets with the same bits, can thus cost a miss and never gives a stale hit.
 *
 * <p>One thread writes at a time, and a slot's time only rises.
 */
final class NewestTable {
  /** After this many targets, about one row in a thousand has forgotten where they began. */
  static final int COMFORTABLE_TARGETS = 1 << 17;

  private static final int ROWS = 1 << 16;
  private static final int SLOTS = 8;

  /** This leaves 53 for the time, which is as many as the scripts' numbers have. */
  private static final int MARK_BITS = 11;

  private static final long MARK = (1 << MARK_BITS) - 1;

  private static final int GROUPS = 1 << 12;

  private final AtomicLongArray slots = new AtomicLongArray(ROWS * SLOTS);

  /**
   * The newest time in each group of rows. It fits the processor's cache, which the rows do not.
   */
  private final AtomicLongArray groups = new AtomicLongArray(GROUPS);

  void record(long hash, long seq) {
    groups.setRelease(group(hash), Math.max(seq, groups.getPlain(group(hash))));
    int row = row(hash);
    int chosen = row;
    for (int slot = row; slot < row + SLOTS; slot++) {
      long held = slots.getPlain(slot);
      if ((held & MARK) == mark(hash)) {
        chosen = slot;
        break;
      }
      if (time(held) < time(slots.getPlain(chosen))) {
        chosen = slot;
      }
    }
    if (time(slots.getPlain(chosen)) < seq) {
      slots.setRelease(chosen, seq << MARK_BITS | mark(hash));
    }
  }

  boolean namedAfter(long hash, long time) {
    return groups.getOpaque(group(hash)) > time && rowSaysNamedAfter(hash, time);
  }

  private boolean rowSaysNamedAfter(long hash, long time) {
    int row = row(hash);
    long mark = mark(hash);
    for (int slot = row; slot < row + SLOTS; slot++) {
      long held = slots.getOpaque(slot);
      if ((held & MARK) == mark && time(held) > time) {
        return true;
      }
    }
    // Only afterwards: the target may have been pushed out while we looked for it.
    VarHandle.acquireFence();
    for (int slot = row; slot < row + SLOTS; slot++) {
      if (time(slots.getOpaque(slot)) <= time) {
        return false;
      }
    }
    return true;
  }

  private static long time(long slot) {
    return slot >>> MARK_BITS;
  }

  // None uses the hash's low bits, which choose the bucket.
  private static int row(long hash) {
    return ((int) (hash >>> 20) & (ROWS - 1)) * SLOTS;
  }

  private static int group(long hash) {
    return (int) (hash >>> 20) & (GROUPS - 1);
  }

  private static long mark(long hash) {
    return (hash >>> 40) & MARK;
  }
}
