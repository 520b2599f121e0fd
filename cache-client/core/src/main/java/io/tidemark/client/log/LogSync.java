package io.tidemark.client.log;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.tidemark.Namespace;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.Layout;
import io.tidemark.redis.LogCursor;
import io.tidemark.redis.LogReader;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an {@link AppliedLog} level with the log's head, and knows how far behind it may be. */
public final class LogSync {
  private static final Logger LOG = LoggerFactory.getLogger(LogSync.class);

  /** What is needed to use Redis as a cache. */
  public record Region(Layout layout, LogClock clock) {}

  private final Namespace namespace;
  private final LogReader log;
  private final AppliedLog applied;
  private final long maxStaleness;
  private final LongSupplier ticker;
  private volatile @Nullable Region region;

  /** Every event acknowledged before this local time has been applied. */
  private volatile long currentAt;

  private long datedVouch;
  private long checkedLag;

  public LogSync(
      Namespace namespace,
      LogReader log,
      AppliedLog applied,
      Duration maxStaleness,
      LongSupplier ticker) {
    this.namespace = namespace;
    this.log = log;
    this.applied = applied;
    this.maxStaleness = maxStaleness.toNanos();
    this.ticker = ticker;
    this.currentAt = ticker.getAsLong() - this.maxStaleness;
  }

  /** Null until the log has been read once. */
  public @Nullable Region region() {
    return region;
  }

  public boolean isBlind(long now) {
    return now - currentAt >= maxStaleness;
  }

  /** Whether any invalidation that we have missed, of data read at {@code loadedAt}, is recent. */
  public boolean bounds(long loadedAt, long now) {
    return !isBlind(now) || isRecent(loadedAt, now);
  }

  /**
   * See {@link AppliedLog#tolerates}. It may be stale, so its age counts as it would while blind.
   */
  public boolean tolerates(Stamped value, long now) {
    return isRecent(value.loadedAt(), now)
        && applied.tolerates(value, logTime(value.askedAt()), logTime(now));
  }

  private long logTime(long local) {
    Region known = region;
    return known == null ? 0 : known.clock.toLog(local);
  }

  private boolean isRecent(long loadedAt, long now) {
    return now - loadedAt < maxStaleness;
  }

  /** How old the data may be that a replica gives to a loader called at {@code asked}. */
  public Age setBack(Age asked) {
    long lag = applied.sourceLag();
    // Until the region has told us its lag, we allow for any that leaves half of the bound.
    long nanos = asked.stamp() == 0 ? maxStaleness / 2 : MICROSECONDS.toNanos(lag);
    return new Age(Math.max(0, asked.stamp() - lag), asked.local() - nanos);
  }

  public Duration staleness(long now) {
    return Duration.ofNanos(Math.max(0, now - currentAt));
  }

  /** Applies a frame from pub/sub. Returns false if a poll should look for missed ones. */
  public boolean hear(Frame frame) {
    return applied.hear(frame);
  }

  /**
   * Reads the head, and replays the stream if the head has frames that pub/sub has not brought.
   *
   * @param patience gives frames that are on their way a moment to arrive
   * @return whether it replayed
   */
  public boolean poll(boolean gapSeen, Runnable patience) {
    long position = applied.position();
    long sent = ticker.getAsLong();
    Head head = log.head();
    if (head == null) {
      return false;
    }
    LogClock clock = new LogClock(head.time(), sent, ticker.getAsLong());
    if (head.time() < position) {
      // Our stamps lie in this primary's future, where its invalidations would not reach them.
      LOG.debug("Redis's clock is {} µs behind the log that we saw before", position - head.time());
      applied.voidEverything();
    }
    Region old = region;
    checkLag(head.sourceLag());
    boolean replay = gapSeen || old == null;
    if (!replay && isBehind(head)) {
      patience.run();
      replay = isBehind(head);
    }
    if (replay && !replay(old == null)) {
      return false;
    }
    boolean sameLayout = old != null && old.layout.buckets().size() == head.buckets();
    region =
        new Region(
            old != null && sameLayout ? old.layout : new Layout(namespace, head.buckets()), clock);
    date(Math.min(applied.vouched(), head.time()), clock);
    applied.receipts().polled(sent, head.time());
    return replay;
  }

  private void checkLag(long lag) {
    if (lag != checkedLag && MICROSECONDS.toNanos(lag) > maxStaleness / 2) {
      LOG.warn(
          "The region's sourceLag is {} ms. Set maxStaleness to at least twice that, or it may not hold",
          lag / 1000);
    }
    checkedLag = lag;
  }

  private boolean isBehind(Head head) {
    return head.seq() > applied.position() || head.vouched() > applied.vouched();
  }

  private boolean replay(boolean first) {
    Head head = log.headWithCaches();
    if (head == null) {
      return false;
    }
    // What the buckets have purged, a new instance need not know, if it can trust them.
    // Its own loads are stamped one lag back, and have to reach its horizon too.
    long skipped = first && head.trusted() ? Math.max(0, head.purged() - head.sourceLag()) : 0;
    long known = Math.max(applied.known(), skipped);
    // While vouched stands still it lies ever further back. If this log has the frame that we had
    // reached, we go on from there; if not, we have been following another primary.
    long reached = applied.chainEnd();
    LogCursor cursor = new LogCursor(log, Math.max(known, reached - 1), head.seq());
    List<Frame> page = cursor.next();
    boolean resumed = !page.isEmpty() && page.get(0).seq() == reached;
    if (reached - 1 > known && !resumed) {
      cursor = new LogCursor(log, known, head.seq());
      page = cursor.next();
    }
    for (; !page.isEmpty(); page = cursor.next()) {
      for (Frame frame : page) {
        applied.replay(frame, (resumed || known <= applied.vouched()) && cursor.missed() == 0);
      }
    }
    applied.caughtUp(head, Math.max(skipped, cursor.missed()));
    return true;
  }

  /** A vouch is dated once, so it ages even while the log's clock stands still. */
  private void date(long vouched, LogClock clock) {
    if (vouched > datedVouch) {
      datedVouch = vouched;
      long at = clock.toLocal(vouched);
      if (at - currentAt > 0) {
        currentAt = at;
      }
    }
  }
}
