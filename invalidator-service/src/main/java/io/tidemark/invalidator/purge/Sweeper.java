package io.tidemark.invalidator.purge;

import static io.tidemark.redis.Script.number;

import com.codahale.metrics.Counter;
import io.lettuce.core.RedisException;
import io.tidemark.invalidator.metrics.Count;
import io.tidemark.invalidator.metrics.Counters;
import io.tidemark.invalidator.work.Job;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.Placement;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when to sweep, and how hard. No read's correctness waits on it. */
public final class Sweeper implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
  private static final Script<Long> SWEPT = Script.returningNumber(Sweeper.class, "swept.lua");
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);
  private static final Duration STINT = Duration.ofMillis(5);

  /** While it runs, a sweep rests this many times as long as it works. */
  private static final int REST_PER_WORK = 3;

  private static final double NEARLY_FULL = 0.85;
  private static final Duration PRESSED_INTERVAL = Duration.ofSeconds(1);

  private static final Duration MAX_PRESSED_INTERVAL = Duration.ofSeconds(16);

  /** A sweep was worth its cost if it removed this share of what it looked at. */
  private static final double WORTHWHILE = 0.02;

  private final RedisLink redis;
  private final LogKeys keys;
  private final LogReader log;
  private final Turn turn;
  private final PurgeSettings settings;
  private final Counter removed;
  private final Counter sweeps;

  private boolean reported;
  private boolean requested;
  private long owedFor;
  private long endedAt;
  private long restedUntil = System.nanoTime();
  private long pressedInterval = PRESSED_INTERVAL.toNanos();
  private long workingSince;

  public Sweeper(RedisLink redis, LogKeys keys, PurgeSettings settings, Counters counters) {
    this.redis = redis;
    this.keys = keys;
    this.log = new RedisLogReader(redis, keys);
    this.turn = new Turn(redis, keys.sweeper(), keys.paused());
    this.settings = settings;
    this.removed = counters.of(Count.SWEEP_REMOVED);
    this.sweeps = counters.of(Count.SWEEP_COMPLETED);
    this.endedAt = restedUntil - settings.sweepInterval().toNanos();
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(CHECK_INTERVAL.toMillis());
    try {
      redis.connect();
      turn.hold();
      // A sweep can take minutes, and the health check waits for one step to succeed.
      requested |= Replies.await(redis.commands().del(keys.sweepNow())) > 0;
      if (reported && (requested || (System.nanoTime() - restedUntil >= 0 && isDue()))) {
        sweep();
      }
      reported = true;
    } catch (Turn.LostException e) {
      LOG.trace("Another replica is sweeping", e);
    } catch (RedisException e) {
      reported = false;
      turn.release();
      redis.disconnect();
      throw e;
    }
  }

  private boolean isDue() {
    Head head = log.head();
    if (head == null) {
      return false;
    }
    // The first that is owed a sweep, since a stream of later ones must not put it off.
    if (owedFor <= head.swept()) {
      owedFor = head.voided();
    }
    long idle = System.nanoTime() - endedAt;
    // What was voided wholesale, or has lost its index, has no other purge, so it does not wait.
    return idle >= settings.sweepInterval().toNanos()
        || (owedFor > head.swept() && head.purged() >= owedFor)
        || (idle >= pressedInterval
            && (!head.trusted() || Memory.of(redis).fullest() > NEARLY_FULL));
  }

  private void sweep() {
    Head head = log.headWithCaches();
    if (head == null) {
      return;
    }
    long started = System.nanoTime();
    workingSince = started;
    Counter found = new Counter();
    try {
      Placement before = Placement.of(redis);
      long examined =
          new Sweep(redis, head, settings.concurrency(), this::rest, found).run(keys.namespace());
      if (!before.settled() || !before.equals(Placement.of(redis))) {
        // Keys may have moved to where the scan had already been.
        redis.disconnect();
        return;
      }
      Replies.await(
          SWEPT.run(
              redis, List.of(keys.head()), List.of(number(head.opened()), number(head.purged()))));
      // A cache that is simply full would otherwise be scanned without end.
      pressedInterval =
          found.getCount() > WORTHWHILE * examined
              ? PRESSED_INTERVAL.toNanos()
              : Math.min(2 * pressedInterval, MAX_PRESSED_INTERVAL.toNanos());
      endedAt = System.nanoTime();
      sweeps.inc();
      requested = false;
    } finally {
      removed.inc(found.getCount());
      restedUntil = 2 * System.nanoTime() - started;
    }
  }

  private void rest() {
    long worked = System.nanoTime() - workingSince;
    if (worked > STINT.toNanos()) {
      LockSupport.parkNanos(Math.min(REST_PER_WORK * worked, CHECK_INTERVAL.toNanos()));
      turn.hold();
      workingSince = System.nanoTime();
    }
  }

  @Override
  public void finish() {
    turn.release();
  }
}
