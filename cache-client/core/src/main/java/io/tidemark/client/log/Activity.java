package io.tidemark.client.log;

import io.tidemark.Target;
import io.tidemark.protocol.ReservedTags;
import io.tidemark.protocol.TargetId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** When the log last named something else, for values whose own tags and parts are not known. */
public final class Activity {
  private static final TargetId ANY_TAG = TargetId.of(new Target.Tag(ReservedTags.ANY));

  private final Latest<TargetId> targets = new Latest<>();
  private final Latest<TargetId> caches = new Latest<>();

  /** How the keys of the cache that was last named begin. Most frames name one cache's. */
  private TargetId keysOfLastCache = ANY_TAG;

  /** The caches that this instance has, by how their keys begin. No other can hold a part. */
  private final Set<TargetId> used = new HashSet<>(Set.of(ANY_TAG));

  Activity() {}

  /** Whatever was missed of the cache counts as named at {@code seq}. */
  public synchronized void follow(String cache, long seq) {
    if (used.add(keysOf(cache))) {
      caches.record(keysOf(cache), seq);
    }
  }

  synchronized void record(List<TargetId> named, long seq) {
    for (TargetId target : named) {
      // An application's tags all imply the one, and a canary's does not.
      if (target.isKey() || target.isCache() || target.equals(ANY_TAG)) {
        targets.record(target, seq);
        TargetId cache = cacheOf(target);
        if (used.contains(cache)) {
          caches.record(cache, seq);
        }
      }
    }
  }

  /** The last frame that named anything but {@code key}. */
  public synchronized long lastBesides(Target.Key key) {
    return targets.except(TargetId.of(key));
  }

  /** The last frame that named a tag, or anything in another of this instance's caches. */
  public synchronized long lastOutside(String cache) {
    return caches.except(keysOf(cache));
  }

  private TargetId cacheOf(TargetId target) {
    if (target.isCache()) {
      return keysOf(((Target.Cache) target.target()).name());
    }
    if (target.isKey() && !target.startsWith(keysOfLastCache)) {
      keysOfLastCache = keysOf(((Target.Key) target.target()).cache());
    }
    return target.isKey() ? keysOfLastCache : target;
  }

  private static TargetId keysOf(String cache) {
    return TargetId.of(new Target.Key(cache, ""));
  }
}
