package io.tidemark.invalidator.inspect;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.lettuce.core.RedisException;
import io.tidemark.Target;
import io.tidemark.invalidator.purge.Casualties;
import io.tidemark.invalidator.status.LogStatus;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.BucketState;
import io.tidemark.protocol.Entry;
import io.tidemark.protocol.FormatException;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.LogCursor;
import io.tidemark.redis.Replies;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one Redis holds for a key, judged as an instance would judge it.
 *
 * @param summary the state, in words
 * @param entry null if Redis has none
 * @param killedBy null if nothing is known to have invalidated it
 */
public record Finding(State state, String summary, @Nullable Held entry, @Nullable Kill killedBy) {
  /** The names are those of the admin API. */
  public enum State {
    VALID,
    INVALIDATED,
    EXPIRED,
    ABSENT,
    UNKNOWN
  }

  /** An entry without its value. {@code targets} leaves out its own key and cache. */
  public record Held(
      List<Target> targets, long ageMillis, long ttlMillis, long bytes, boolean hasValue) {}

  /** The frame {@code seq} named {@code target}, and brought the events with these fingerprints. */
  public record Kill(Target target, long seq, List<Long> events) {}

  private static final int FIRST_LOOK = 13;

  public static Finding of(Store store, Target.Key key) {
    try {
      return judge(store, key);
    } catch (RedisException | FormatException e) {
      return new Finding(State.UNKNOWN, "It cannot be read: " + Replies.describe(e), null, null);
    }
  }

  private static Finding judge(Store store, Target.Key key) {
    TargetId id = TargetId.of(key);
    Bucket bucket = store.layout().bucketOf(id);
    var redis = store.redis().commands();
    // The mark first: a purge that ends in between then only makes us read more of the log.
    byte[] numbers = Replies.await(redis.get(bucket.state()));
    byte[] start = Replies.await(redis.getrange(bucket.entry(id), 0, FIRST_LOOK - 1));
    if (start.length > 0) {
      start = Replies.await(redis.getrange(bucket.entry(id), 0, Entry.valueStart(start) - 1));
    }
    if (start.length == 0) {
      return absent(store, id);
    }
    Entry entry = Entry.withoutValue(start);
    long bytes = Replies.await(redis.strlen(bucket.entry(id)));
    Head head = store.head();
    Held held =
        new Held(
            entry.targets().stream().map(TargetId::target).toList(),
            MICROSECONDS.toMillis(head.time() - entry.loadedAt()),
            MICROSECONDS.toMillis(entry.expiresAt() - head.time()),
            bytes,
            entry.value() != null);
    if (entry.stamp() < head.opened()) {
      for (Frame opening : store.log().frames(head.opened() - 1, head.opened(), 1)) {
        if (opening.targets().contains(TargetId.EVERYTHING)) {
          return invalidated(
              held, new Kill(new Target.Everything(), opening.seq(), opening.events()));
        }
      }
    }
    BucketState state = numbers == null ? null : BucketState.decode(numbers);
    if (state == null || entry.stamp() < Math.max(state.born(), head.opened())) {
      return new Finding(
          State.INVALIDATED,
          "It is older than its log or its bucket, so no instance serves it.",
          held,
          null);
    }
    Set<TargetId> targets = new HashSet<>(entry.targets());
    targets.addAll(List.of(id, TargetId.of(new Target.Cache(key.cache()))));
    for (TargetId target : targets) {
      long seq = head.caches().getOrDefault(target, 0L);
      if (seq > entry.stamp()) {
        return invalidated(held, kill(store, target, seq));
      }
    }
    return againstLog(
        new LogCursor(store.log(), Math.max(entry.stamp(), state.trustedMark()), head.seq()),
        targets,
        held,
        Duration.of(head.time() - head.vouched(), ChronoUnit.MICROS));
  }

  private static Finding againstLog(
      LogCursor cursor, Set<TargetId> targets, Held held, Duration vouchedAge) {
    Deadline deadline = Deadline.fromNow();
    List<Frame> page = cursor.next();
    for (; !page.isEmpty() && !deadline.hasPassed(); page = cursor.next()) {
      for (Frame frame : page) {
        for (TargetId target : frame.targets()) {
          if (targets.contains(target)) {
            return invalidated(held, new Kill(target.target(), frame.seq(), frame.events()));
          }
        }
      }
    }
    if (!page.isEmpty() || cursor.missed() > 0) {
      return new Finding(
          State.UNKNOWN,
          "The log since it was loaded is too long to read, or has been trimmed.",
          held,
          null);
    }
    if (vouchedAge.compareTo(LogStatus.MAX_AGE) > 0) {
      return new Finding(
          State.UNKNOWN,
          "Nothing in the log has invalidated it, but events of the last %d s may not have arrived: see status."
              .formatted(vouchedAge.toSeconds()),
          held,
          null);
    }
    return held.ttlMillis <= 0
        ? new Finding(
            State.EXPIRED,
            "It has expired, and is kept for caches that serve stale values.",
            held,
            null)
        : new Finding(
            State.VALID,
            "Nothing has invalidated it. If it is stale, a tag or an event is missing.",
            held,
            null);
  }

  private static Finding invalidated(Held held, Kill kill) {
    return new Finding(
        State.INVALIDATED,
        "No current instance serves it, and it waits to be removed.",
        held,
        kill);
  }

  private static Finding absent(Store store, TargetId key) {
    Casualties.Cause cause = store.casualties().of(key);
    return new Finding(
        State.ABSENT,
        cause == null
            ? "Redis has no such entry: it was purged, has expired or was never stored."
            : "Redis has no such entry. It was last purged for the invalidation shown.",
        null,
        cause == null ? null : kill(store, cause.target(), cause.seq()));
  }

  private static Kill kill(Store store, TargetId target, long seq) {
    return new Kill(
        target.target(),
        seq,
        store.log().frames(seq - 1, seq, 1).stream()
            .flatMap(frame -> frame.events().stream())
            .toList());
  }
}
