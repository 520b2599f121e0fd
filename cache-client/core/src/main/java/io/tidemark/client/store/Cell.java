package io.tidemark.client.store;

import io.tidemark.protocol.BucketState;
import io.tidemark.protocol.TargetId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One key, and what Redis last said about it. Read it only after the call's future completes. */
public final class Cell {
  /** An entry, and the state that its bucket had at the same moment. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Found(byte[] entry, BucketState bucket) {}

  private static final byte[] NOTHING = {};

  private final TargetId key;
  private @Nullable Found found;
  private boolean storable;
  private boolean changed;

  /** The end of the entry last seen, which is its checksum: enough to tell if it has changed. */
  byte[] seen = NOTHING;

  /** How long another instance's lease has left, in milliseconds; 0 if no other has one. */
  long heldElsewhere;

  public Cell(TargetId key) {
    this.key = key;
  }

  public TargetId key() {
    return key;
  }

  /** The entry that the last call brought, once. */
  public @Nullable Found take() {
    Found taken = found;
    found = null;
    return taken;
  }

  /** False if Redis did not answer or has no such bucket: then a lease would help nobody. */
  public boolean isStorable() {
    return storable;
  }

  public boolean isLeasedElsewhere() {
    return heldElsewhere > 0;
  }

  /** Whether asking for the lease showed an entry that has yet to be fetched. */
  public boolean hasChanged() {
    return changed;
  }

  void claimed(long millisHeldElsewhere, boolean entryChanged) {
    storable = true;
    heldElsewhere = millisHeldElsewhere;
    changed = entryChanged;
  }

  void forgetClaim() {
    heldElsewhere = 0;
    changed = false;
  }

  void saw(byte @Nullable [] entry, BucketState bucket) {
    storable = true;
    if (entry != null) {
      found = new Found(entry, bucket);
      seen = Arrays.copyOfRange(entry, Math.max(0, entry.length - Integer.BYTES), entry.length);
    }
  }
}
