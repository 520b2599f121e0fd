package io.tidemark.client.log;

import io.tidemark.protocol.Frame;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.ReservedTags;
import io.tidemark.protocol.TargetId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The frames that an instance has applied, and the test of a value against them. It does no I/O.
 */
public final class AppliedLog {
  /**
   * What readers see, published after the table has been written.
   *
   * @param version changes whenever a value that passed the test might now fail it
   * @param lastNamed the newest frame that named a tag or key
   */
  private record View(
      long version,
      long position,
      long vouched,
      long horizon,
      long lastNamed,
      long sourceLag,
      Caches caches) {}

  /** Whole-cache invalidations have no index and no purge, so they are remembered exactly. */
  private record Caches(long opened, long newest, Map<TargetId, Long> byCache) {
    Caches with(long alsoOpened, Map<TargetId, Long> more) {
      if (alsoOpened <= opened && more.isEmpty()) {
        return this;
      }
      long start = Math.max(opened, alsoOpened);
      Map<TargetId, Long> merged = new HashMap<>(byCache);
      more.forEach((cache, seq) -> merged.merge(cache, seq, Math::max));
      merged.values().removeIf(seq -> seq <= start);
      Caches next = new Caches(start, merged.values().stream().reduce(start, Math::max), merged);
      return next.equals(this) ? this : next;
    }

    boolean spare(List<TargetId> targets, long stamp) {
      return stamp >= newest
          || (stamp >= opened
              && targets.stream().noneMatch(id -> byCache.getOrDefault(id, 0L) > stamp));
    }
  }

  private final NewestTable newest = new NewestTable();
  private final Suspects suspects = new Suspects();
  private final OwnInvalidations own = new OwnInvalidations();
  private final Promises promises = new Promises();
  private final Receipts receipts = new Receipts(this::sourceLag, promises);
  private final Watches watches = new Watches();
  private final Activity activity = new Activity();
  private volatile View view = new View(0, 0, 0, 0, 0, 0, new Caches(0, 0, Map.of()));

  /** Pub/sub has delivered every frame of one log with {@code runStart < seq <= runEnd}. */
  private long runStart = Long.MAX_VALUE;

  private long runEnd;

  /** A frame such that nothing in its log, up to and including it, has been missed. */
  private long chainEnd;

  private long recorded;

  /** The stamp for a load of the primary database that starts now. */
  public long position() {
    return view.position;
  }

  /** How far a load's stamp is set back. Read it after {@link #position}. */
  public long sourceLag() {
    return view.sourceLag;
  }

  /** Changes whenever anything is invalidated. */
  public long version() {
    return view.version;
  }

  public long vouched() {
    return view.vouched;
  }

  /** The time up to which a replay would tell us nothing new. */
  long known() {
    View now = view;
    return Math.max(now.vouched, now.horizon);
  }

  /** What the frames since {@link #horizon} have named. */
  public Activity activity() {
    return activity;
  }

  /** No event since then has been missed. */
  public long horizon() {
    return view.horizon;
  }

  public Receipts receipts() {
    return receipts;
  }

  /**
   * Whether so many targets have been named, since this last said yes, that copies which nobody
   * reads should be checked now. That raises their stamps, before the table forgets enough to fail
   * them.
   */
  public synchronized boolean claimRecheck() {
    boolean due = recorded >= NewestTable.COMFORTABLE_TARGETS;
    if (due) {
      recorded = 0;
    }
    return due;
  }

  /** Whether no invalidation applied here touches {@code value}. Allocates nothing. */
  public boolean spares(Stamped value) {
    long checked = value.checkedVersion();
    long version = view.version;
    if (checked != version) {
      if (suspects.include(value.slots, checked)) {
        return recheck(value);
      }
      value.passedAt(version);
    }
    return true;
  }

  /** {@link #spares}, which also brings the value's stamp up to date. */
  public boolean recheck(Stamped value) {
    // In this order: an own invalidation is forgotten only once the log has taken it over.
    long version = view.version;
    if (own.touch(value)) {
      return false;
    }
    View now = view;
    long stamp = value.stamp;
    if (!passes(value, stamp, now)) {
      return false;
    }
    if (now.vouched > stamp) {
      value.stamp = now.vouched;
    }
    value.passedAt(version);
    return true;
  }

  /**
   * Whether a value that is not spared may be served all the same, because it was asked for after
   * its invalidations and the replica may not have them yet: another load would be no better. That
   * ends once an {@code await} has promised one of those invalidations.
   *
   * <p>The window is timed by the log's clock, which goes on while frames do not. Stamps then lag
   * too, so a value asked for after the window is tolerated as well.
   */
  boolean tolerates(Stamped value, long clockWhenAsked, long clockNow) {
    if (view.sourceLag == 0 || own.touch(value)) {
      return false;
    }
    View now = view;
    return !lacksAPromisedWrite(value, now)
        && passes(value, value.asked().stamp(), now)
        && (passes(value, clockWhenAsked - now.sourceLag, now)
            || !passes(value, Math.max(now.position, clockNow) - now.sourceLag, now));
  }

  private boolean lacksAPromisedWrite(Stamped value, View now) {
    long stamp = value.stamp;
    // We have not seen the frames before the horizon or the opening, so any may have named it.
    return stamp < promises.newest()
        && (stamp < Math.max(now.horizon, now.caches.opened) || promises.concern(value));
  }

  private boolean passes(Stamped value, long stamp, View now) {
    long purged = Math.max(stamp, value.mark);
    if (purged < now.horizon || !now.caches.spare(value.targets(), stamp)) {
      return false;
    }
    if (purged < now.lastNamed) {
      for (long hash : value.hashes) {
        if (newest.namedAfter(hash, purged)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Rejects data read before {@code now} for these targets, ahead of the log.
   *
   * @return what to run once the log has the event
   */
  public synchronized Runnable anticipate(List<TargetId> named, long now) {
    List<TargetId> targets = ReservedTags.withImplied(named);
    own.add(targets, now);
    watches.showPublished(targets);
    activity.record(targets, view.position + 1);
    View old = view;
    suspects.addEverything(old.version + 1);
    view =
        new View(
            old.version + 1,
            old.position,
            old.vouched,
            old.horizon,
            old.lastNamed,
            old.sourceLag,
            old.caches);
    return () -> own.remove(targets, now);
  }

  /** Starts counting the events that name {@code target} in frames after {@link #position}. */
  public synchronized Watches.Watch watch(TargetId target) {
    return watches.open(target, view.position);
  }

  /** Applies a frame from pub/sub. Returns false if frames before it may have been missed. */
  synchronized boolean hear(Frame frame) {
    boolean continues = frame.previous() == runEnd;
    long start = continues ? runStart : frame.previous();
    boolean joined = start <= view.vouched || frame.previous() == chainEnd;
    // First, so that a frame that an Error cuts short counts as missed.
    apply(frame, joined ? frame.vouched() : 0);
    runStart = start;
    runEnd = frame.seq();
    if (joined) {
      chainEnd = Math.max(chainEnd, frame.seq());
    }
    return joined || continues;
  }

  synchronized long chainEnd() {
    return chainEnd;
  }

  /** Applies a frame from the stream, which is {@code unbroken} if none before it was missed. */
  synchronized void replay(Frame frame, boolean unbroken) {
    apply(frame, 0);
    if (unbroken) {
      chainEnd = Math.max(chainEnd, frame.seq());
    }
  }

  /** Ends a replay up to {@code head} that had every frame after {@code horizon}. */
  synchronized void caughtUp(Head head, long horizon) {
    Caches caches = view.caches.with(head.opened(), head.caches());
    publish(false, head.seq(), head.sourceLag(), head.vouched(), horizon, caches);
    chainEnd = head.seq();
  }

  /** Rejects every value stamped so far. */
  synchronized void voidEverything() {
    publish(false, 0, view.sourceLag, 0, 0, view.caches.with(view.position + 1, Map.of()));
  }

  private void apply(Frame frame, long vouched) {
    Map<TargetId, Long> caches = new HashMap<>();
    boolean named = false;
    for (TargetId target : frame.targets()) {
      if (target.isCache()) {
        caches.put(target, frame.seq());
      } else {
        newest.record(target.hash(), frame.seq());
        suspects.add(target.hash(), view.version + 1);
        recorded++;
        named = true;
      }
    }
    watches.show(frame);
    activity.record(frame.targets(), frame.seq());
    promises.show(frame);
    publish(
        named,
        frame.seq(),
        frame.sourceLag(),
        vouched,
        0,
        view.caches.with(frame.opened(), caches));
    receipts.applied(frame.events(), frame.seq());
  }

  @SuppressWarnings("ReferenceEquality") // Caches.with returns itself when nothing changes.
  private void publish(
      boolean named, long seq, long sourceLag, long vouched, long horizon, Caches caches) {
    View old = view;
    boolean sweeping = horizon > old.horizon || caches != old.caches;
    if (sweeping) {
      suspects.addEverything(old.version + 1);
    }
    view =
        new View(
            old.version + (named || sweeping ? 1 : 0),
            Math.max(old.position, seq),
            Math.max(old.vouched, vouched),
            Math.max(old.horizon, horizon),
            Math.max(old.lastNamed, named ? seq : 0),
            seq >= old.position ? sourceLag : old.sourceLag,
            caches);
    receipts.advanced(view.position, view.vouched);
  }
}
