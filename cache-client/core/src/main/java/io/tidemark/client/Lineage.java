package io.tidemark.client;

import io.tidemark.client.log.Age;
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
  private final Snapshot snapshot;
  private boolean fromPrimary;

  /** The oldest of the parts' data, and the earliest time at which one was asked for. */
  private Age data;

  private Age asked;
  private @Nullable Long expiresAt;
  private @Nullable Duration ttl;

  Lineage(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.data = snapshot.taken();
    this.asked = snapshot.taken();
  }

  void add(Collection<TargetId> more) {
    targets.addAll(more);
  }

  void setTtl(Duration ttl) {
    this.ttl = ttl;
  }

  void setFromPrimary() {
    fromPrimary = true;
  }

  void inherit(Copy<?> part) {
    inherit(part.targets(), new Age(part.stamp(), part.loadedAt()), part.asked(), part.expiresAt);
  }

  /** Takes on what a bulk load said about all its keys. A key's own TTL comes first. */
  void inherit(Lineage common) {
    inherit(common.targets, common.data, common.asked, common.expiresAt);
    fromPrimary |= common.fromPrimary;
    if (ttl == null) {
      ttl = common.ttl;
    }
  }

  private void inherit(
      Collection<TargetId> more, Age theirData, Age theirAsked, @Nullable Long expiry) {
    add(more);
    data = data.oldest(theirData);
    asked = asked.oldest(theirAsked);
    if (expiry != null) {
      expiresAt = earlierExpiry(expiry);
    }
  }

  /** For a value shown to be current by other means than its stamp. */
  void restamp(long later) {
    data = new Age(later, data.local());
  }

  List<TargetId> targets() {
    return List.copyOf(targets);
  }

  Age data() {
    return fromPrimary ? data : data.oldest(snapshot.replica());
  }

  Age asked() {
    return asked;
  }

  Duration ttlOr(Duration standard) {
    return ttl != null ? ttl : standard;
  }

  long earlierExpiry(long other) {
    return expiresAt != null && expiresAt - other < 0 ? expiresAt : other;
  }
}
