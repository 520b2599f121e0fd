package io.tidemark.client;

import io.tidemark.protocol.TargetId;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a value was made from. It is as old as its oldest part, and expires with the first. */
final class Lineage {
  private final Set<TargetId> targets = new LinkedHashSet<>();
  private long stamp;
  private long loadedAt;
  private @Nullable Long expiresAt;
  private @Nullable Duration ttl;

  Lineage(Snapshot snapshot) {
    this.stamp = snapshot.stamp();
    this.loadedAt = snapshot.takenAt();
  }

  void add(Collection<TargetId> more) {
    targets.addAll(more);
  }

  void setTtl(Duration ttl) {
    this.ttl = ttl;
  }

  void inherit(Copy<?> part) {
    inherit(part.targets(), part.stamp(), part.loadedAt(), part.expiresAt);
  }

  /** Takes on what a bulk load said about all its keys. A key's own TTL comes first. */
  void inherit(Lineage common) {
    inherit(common.targets, common.stamp, common.loadedAt, common.expiresAt);
    if (ttl == null) {
      ttl = common.ttl;
    }
  }

  private void inherit(
      Collection<TargetId> more, long stamp, long loadedAt, @Nullable Long expiry) {
    add(more);
    this.stamp = Math.min(this.stamp, stamp);
    this.loadedAt = loadedAt - this.loadedAt < 0 ? loadedAt : this.loadedAt;
    if (expiry != null) {
      expiresAt = earlierExpiry(expiry);
    }
  }

  /** For a value shown to be current by other means than its stamp. */
  void restamp(long later) {
    stamp = later;
  }

  List<TargetId> targets() {
    return List.copyOf(targets);
  }

  long stamp() {
    return stamp;
  }

  long loadedAt() {
    return loadedAt;
  }

  Duration ttlOr(Duration standard) {
    return ttl != null ? ttl : standard;
  }

  long earlierExpiry(long other) {
    return expiresAt != null && expiresAt - other < 0 ? expiresAt : other;
  }
}
