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
  private boolean absent;
  private boolean skipped;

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

  /** The value stands for nothing, though it is not null. */
  void setAbsent() {
    absent = true;
  }

  boolean isAbsent() {
    return absent;
  }

  /** The value is not to be cached. Values that are made from it may be. */
  void skip() {
    skipped = true;
  }

  boolean isSkipped() {
    return skipped;
  }

  void expireBy(long time) {
    expiresAt = earlierExpiry(time);
  }

  void inherit(Copy<?> part) {
    inherit(part, part.targets());
  }

  /** The value is as old as {@code earlier}, of its own key, and ends with it. */
  void continueFrom(Copy<?> earlier) {
    inherit(earlier, earlier.dependencies());
  }

  private void inherit(Copy<?> copy, List<TargetId> more) {
    inherit(more, new Age(copy.stamp(), copy.loadedAt()), copy.asked(), copy.expiresAt);
  }

  /** Takes on what a bulk load said about all its keys. A key's own TTL comes first. */
  void inherit(Lineage common) {
    inherit(common.targets, common.data, common.asked, common.expiresAt);
    fromPrimary |= common.fromPrimary;
    absent |= common.absent;
    skipped |= common.skipped;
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
      expireBy(expiry);
    }
  }

  /** The same age and TTL, without the targets and the coming expiry of what was read. */
  Lineage withoutParts(long now) {
    Lineage own = new Lineage(snapshot);
    own.fromPrimary = fromPrimary;
    own.ttl = ttl;
    own.expiresAt = expiresAt != null && expiresAt - now <= 0 ? expiresAt : null;
    return own;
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
