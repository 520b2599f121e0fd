package io.tidemark.client.log;

import io.tidemark.protocol.TargetId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Invalidations that this instance has published and the log has yet to bring back. They have no
 * {@code seq}, so they are compared with a value's load time, on the local clock.
 */
final class OwnInvalidations {
  private static final int MAX_TARGETS = 100_000;

  private final Map<TargetId, Long> publishedAt = new ConcurrentHashMap<>();

  /** Stands in for all the targets when there are too many, or when the event names everything. */
  private volatile @Nullable Long everythingAt;

  /** One thread at a time. */
  void add(List<TargetId> targets, long now) {
    if (publishedAt.size() + targets.size() > MAX_TARGETS
        || targets.contains(TargetId.EVERYTHING)) {
      everythingAt = publishedAt.values().stream().reduce(now, OwnInvalidations::later);
      publishedAt.clear();
    } else {
      targets.forEach(target -> publishedAt.merge(target, now, OwnInvalidations::later));
    }
  }

  void remove(List<TargetId> targets, long addedAt) {
    targets.forEach(target -> publishedAt.remove(target, addedAt));
  }

  boolean touch(Stamped value) {
    if (!publishedAt.isEmpty()) {
      for (TargetId target : value.targets()) {
        if (precedes(value, publishedAt.get(target))) {
          return true;
        }
      }
    }
    return precedes(value, everythingAt);
  }

  private static boolean precedes(Stamped value, @Nullable Long time) {
    return time != null && value.askedAt() - time <= 0;
  }

  private static long later(long one, long other) {
    return one - other > 0 ? one : other;
  }
}
