package io.tidemark.client;

import io.tidemark.client.log.Age;
import io.tidemark.client.log.Stamped;
import io.tidemark.protocol.TargetId;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value in this process, with its lifetime on the local clock. */
final class Copy<V> extends Stamped {
  /**
   * @param keepUntil the end of this copy, which is after {@code expiresAt} if it may be served
   *     stale and before it if L1 has a shorter TTL
   */
  record Life(Age data, Age asked, long expiresAt, long keepUntil, long loadNanos) {}

  /** Its targets start with its own key and cache, which an entry leaves unsaid. */
  static final int OWN_TARGETS = 2;

  /** The chance of a refresh earlier than this many load times is one in 500 million. */
  private static final int EARLIEST_REFRESH = 20;

  /** What a refresh takes besides its load: Redis, and the granularity of {@code loadNanos}. */
  private static final long REFRESH_OVERHEAD_NANOS = 5_000_000;

  private static final long CLOCK_SLACK_NANOS = 20_000_000;

  private static final int FIRST_TOUCH_INTERVAL_NANOS = 10_000_000;
  private static final int LAST_TOUCH_INTERVAL_NANOS = 1_000_000_000;

  private final @Nullable V shared;
  private final @Nullable Supplier<V> copier;
  final int weight;
  final long expiresAt;
  private final long keepUntil;
  private final long refreshNanos;

  /** Until then the copy is simply fresh, and a hit need think about nothing else. */
  volatile long quietUntil;

  /** Threads may race: the worst is a touch too many or too few. */
  private long nextTouch;

  private int touchInterval = FIRST_TOUCH_INTERVAL_NANOS;

  Copy(
      Frozen<V> content,
      int weight,
      List<TargetId> targets,
      long mark,
      Life life,
      boolean refreshesEarly) {
    super(targets, life.data, life.asked, mark);
    this.shared = content.shared();
    this.copier = content.copier();
    this.weight = weight;
    this.expiresAt = life.expiresAt;
    this.keepUntil = life.keepUntil;
    this.nextTouch = life.asked.local();
    this.refreshNanos = life.loadNanos + REFRESH_OVERHEAD_NANOS;
    // Never in the first half of its life, or a slow source would be read without a break.
    long lifespan = Math.max(0, expiresAt - life.asked.local() - life.loadNanos);
    long lead = Math.min(EARLIEST_REFRESH * refreshNanos, lifespan / 2);
    stayQuietUntil(refreshesEarly ? expiresAt - lead : expiresAt);
  }

  /** An object for one caller to keep. */
  @Nullable V value() {
    return copier == null ? shared : copier.get();
  }

  /**
   * Whether L1's eviction policy should hear of this hit. Telling it costs more than the hit, so it
   * hears ever less often of a copy that has proved itself.
   */
  boolean touch(long now) {
    if (now - nextTouch < 0) {
      return false;
    }
    int interval = touchInterval;
    nextTouch = now + interval;
    touchInterval = Math.min(2 * interval, LAST_TOUCH_INTERVAL_NANOS);
    return true;
  }

  /** Its targets other than its own key and cache. */
  List<TargetId> dependencies() {
    return targets().subList(OWN_TARGETS, targets().size());
  }

  /** Whether L1 may still use it. */
  boolean isKept(long now) {
    return now - keepUntil < 0;
  }

  boolean wasLoadedBy(long time) {
    return time - asked().local() >= refreshNanos;
  }

  boolean isExpired(long now) {
    return now - expiresAt >= 0;
  }

  /** Whether it expires later, by more than two conversions of one time can differ. */
  boolean outlasts(long expiry) {
    return expiresAt - expiry > CLOCK_SLACK_NANOS;
  }

  /**
   * XFetch (Vattani, Chierichetti and Lowenstein, 2015): each reader pretends that it is later by a
   * random multiple of the load time, so the hotter a key, the earlier one of them refreshes it.
   */
  boolean isDue(long now) {
    return now - quietUntil >= 0
        && isExpired(now + (long) (refreshNanos * ThreadLocalRandom.current().nextExponential()));
  }

  /** Another instance is refreshing it, or a refresh has just failed. */
  void postponeRefresh(long now) {
    stayQuietUntil(now + refreshNanos / 4);
  }

  private void stayQuietUntil(long time) {
    quietUntil = time + Math.min(0, Math.min(expiresAt - time, keepUntil - time));
  }
}
