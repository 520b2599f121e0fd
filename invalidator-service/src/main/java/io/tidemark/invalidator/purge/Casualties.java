package io.tidemark.invalidator.purge;

import io.tidemark.protocol.TargetId;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Which invalidation this replica purged a key for, since the entry and its tags are then gone. It
 * is a table of fixed size, in which newer keys push out older ones.
 */
public final class Casualties {
  /** The frame {@code seq} named {@code target}. */
  public record Cause(TargetId target, long seq) {}

  private record Casualty(long key, Cause cause) {}

  private static final int SLOTS = 8192;

  private final AtomicReferenceArray<@Nullable Casualty> slots = new AtomicReferenceArray<>(SLOTS);

  void add(List<byte[]> keys, Cause cause) {
    for (byte[] key : keys) {
      long hash = TargetId.wrap(key).hash();
      slots.setRelease(slot(hash), new Casualty(hash, cause));
    }
  }

  public @Nullable Cause of(TargetId key) {
    Casualty found = slots.get(slot(key.hash()));
    return found != null && found.key == key.hash() ? found.cause : null;
  }

  private static int slot(long hash) {
    return (int) (hash >>> 32) & (SLOTS - 1);
  }
}
