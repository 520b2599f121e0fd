package io.tidemark.invalidator.purge;

import static io.tidemark.redis.Script.number;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.codahale.metrics.Counter;
import io.lettuce.core.RedisException;
import io.tidemark.invalidator.metrics.Count;
import io.tidemark.invalidator.metrics.Counters;
import io.tidemark.invalidator.purge.BucketScripts.Reply;
import io.tidemark.invalidator.work.Job;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one pass after another, each up to where the log stood a moment before. */
public final class Purger implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(Purger.class);
  private static final Script<Long> PURGED = Script.returningNumber(Purger.class, "purged.lua");

  /** However long the delay, buckets are looked at this often, and reborn if they have gone. */
  private static final Duration MAX_REST = Duration.ofMillis(500);

  private final RedisLink redis;
  private final LogKeys keys;
  private final LogReader log;
  private final Turn turn;
  private final PurgeSettings settings;
  private final Counter unlinked;
  private final Casualties casualties = new Casualties();
  private @Nullable Layout layout;

  /** The head that passes go up to, and the one that takes its place when old enough. */
  private @Nullable Head goal;

  private @Nullable Head nextGoal;
  private long nextGoalDue;

  private volatile long cleared;

  public Purger(RedisLink redis, LogKeys keys, PurgeSettings settings, Counters counters) {
    this.redis = redis;
    this.keys = keys;
    this.log = new RedisLogReader(redis, keys);
    this.turn = new Turn(redis, keys.purger(), keys.paused());
    this.settings = settings;
    this.unlinked = counters.of(Count.PURGE_UNLINKED);
  }

  /** The last {@link Head#cleared} seen, whichever replica did the work. Any thread may ask. */
  public long cleared() {
    return cleared;
  }

  public Casualties casualties() {
    return casualties;
  }

  @Override
  public void step() throws InterruptedException {
    long rest = Math.min(settings.delay().toNanos(), MAX_REST.toNanos());
    long started = System.nanoTime();
    try {
      redis.connect();
      Head head = log.head();
      if (head != null) {
        cleared = head.cleared();
        purge(chooseGoal(head, started), head);
      }
    } catch (Turn.LostException e) {
      LOG.trace("Another replica is purging", e);
    } catch (RedisException e) {
      // Another replica may reach the shard that we cannot.
      turn.release();
      redis.disconnect();
      throw e;
    }
    NANOSECONDS.sleep(started + rest - System.nanoTime());
  }

  /** Long enough for another replica to ask for its turn. */
  @Override
  public Duration retryDelay() {
    return MAX_REST;
  }

  private Head chooseGoal(Head head, long now) {
    if (goal == null || nextGoal == null || nextGoal.opened() != head.opened()) {
      goal = head;
    } else if (now - nextGoalDue >= 0) {
      goal = nextGoal;
    } else {
      return goal;
    }
    nextGoal = head;
    nextGoalDue = now + settings.delay().toNanos();
    return goal;
  }

  private void purge(Head upTo, Head head) {
    turn.hold();
    if (layout == null || layout.buckets().size() != head.buckets()) {
      layout = new Layout(keys.namespace(), head.buckets());
    }
    SetWalker walker = new SetWalker(redis, settings.concurrency(), turn::hold);
    Collection<Reply> buckets =
        new Pass(log, layout, new BucketScripts(redis), walker, unlinked, casualties)
            .run(upTo, head, turn::hold);
    record(redis, keys, head, buckets);
    if (head.trusted()
        && !buckets.stream().allMatch(bucket -> bucket.trusted() || bucket.mark() == 0)) {
      LOG.warn("Redis's allkeys-* policy may evict indexes, which costs hits. Prefer volatile-lru");
    }
  }

  /** Tells new instances, through the head, how much of the log they can skip. */
  static void record(RedisLink redis, LogKeys keys, Head head, Collection<Reply> buckets) {
    long oldestMark = buckets.stream().mapToLong(Reply::mark).min().orElseThrow();
    if (oldestMark > 0) { // A bucket that was superseded mid-pass has not told us its mark.
      boolean trusted = buckets.stream().allMatch(Reply::trusted);
      long born = buckets.stream().mapToLong(Reply::born).max().orElseThrow();
      Replies.await(
          PURGED.run(
              redis,
              List.of(keys.head()),
              List.of(
                  number(head.opened()),
                  number(oldestMark),
                  number(trusted ? 1 : 0),
                  number(born))));
    }
  }

  @Override
  public void finish() {
    turn.release();
  }
}
