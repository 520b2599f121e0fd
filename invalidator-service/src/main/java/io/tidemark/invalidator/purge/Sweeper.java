package io.tidemark.invalidator.purge;

import static io.tidemark.redis.Script.number;
import static java.util.stream.Collectors.groupingBy;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.tidemark.Target;
import io.tidemark.invalidator.purge.SetWalker.IndexSet;
import io.tidemark.invalidator.work.Job;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Scans Redis in the background for what no purge reaches. Nothing's correctness waits on it. */
public final class Sweeper implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
  private static final Script<Long> SWEEP_INDEX = script("sweep-index.lua");
  private static final Script<Long> SWEEP_ENTRIES = script("sweep-entries.lua");
  private static final Script<Long> RETIRE = script("retire.lua");
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);
  private static final Duration STINT = Duration.ofMillis(5);

  /** While it runs, a sweep rests this many times as long as it works. */
  private static final int REST_PER_WORK = 3;

  private final RedisLink redis;
  private final LogKeys keys;
  private final LogReader log;
  private final PurgeLease lease;
  private final PurgeSettings settings;
  private final Counter removed;
  private final Counter sweeps;
  private long dueAt = System.nanoTime();
  private long restedUntil = System.nanoTime();
  private long sweptCacheWide;
  private long workingSince;

  public Sweeper(
      RedisLink redis,
      LogKeys keys,
      PurgeLease lease,
      PurgeSettings settings,
      MetricRegistry metrics) {
    this.redis = redis;
    this.keys = keys;
    this.log = new RedisLogReader(redis, keys);
    this.lease = lease;
    this.settings = settings;
    this.removed = metrics.counter("tidemark.sweep.removed");
    this.sweeps = metrics.counter("tidemark.sweep.completed");
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(CHECK_INTERVAL.toMillis());
    long started = System.nanoTime();
    Head head = redis.isConnected() && started - restedUntil >= 0 ? log.head() : null;
    // A whole-cache invalidation has no other purge, so it does not wait for the interval.
    if (head == null || (started - dueAt < 0 && head.newestCacheWide() == sweptCacheWide)) {
      return;
    }
    try {
      lease.hold();
      sweep();
      sweptCacheWide = head.newestCacheWide();
      sweeps.inc();
    } catch (PurgeLease.LostException e) {
      LOG.trace("Another replica is sweeping", e);
      return;
    } finally {
      long now = System.nanoTime();
      restedUntil = now + (now - started);
    }
    dueAt = System.nanoTime() + settings.sweepInterval().toNanos();
  }

  private void sweep() {
    Head head = log.headWithCaches();
    if (head == null) {
      return;
    }
    RedisException failure = null;
    for (var primary : redis.primaries()) {
      try {
        sweep(primary, head);
      } catch (RedisException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void sweep(RedisClusterAsyncCommands<byte[], byte[]> primary, Head head) {
    ScanArgs ours =
        ScanArgs.Builder.matches(Bucket.pattern(keys.namespace())).limit(SetWalker.PAGE_SIZE);
    workingSince = System.nanoTime();
    for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
      KeyScanCursor<byte[]> page = Replies.await(primary.scan(cursor, ours));
      sweepPage(page.getKeys(), head);
      rest();
      cursor = page;
    }
  }

  private void sweepPage(List<byte[]> page, Head head) {
    List<Bucket.Key> entries = new ArrayList<>();
    List<IndexSet> indexes = new ArrayList<>();
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (byte[] name : page) {
      Bucket.Key key = Bucket.parse(name);
      if (key == null) {
        continue;
      }
      switch (key.kind()) {
        case ENTRY -> entries.add(key);
        case INDEX, DETACHED -> indexes.add(new IndexSet(key.bucket(), key.target(), name));
        case STATE -> {
          if (key.bucketCount() != head.buckets()) {
            List<byte[]> records = List.of(name, key.bucket().pending());
            calls.add(count(RETIRE.run(redis, records, List.of(number(head.opened())))));
          }
        }
        case OTHER -> {}
      }
    }
    entries.stream()
        .collect(groupingBy(Bucket.Key::bucket))
        .forEach((bucket, found) -> calls.add(sweepEntries(bucket, found, head)));
    calls.forEach(Replies::await);
    new SetWalker(redis, settings.concurrency(), this::rest)
        .walk(indexes, this::sweepIndex)
        .forEach((bucket, failure) -> LOG.debug("Left {} for the next sweep", bucket, failure));
  }

  private CompletableFuture<?> sweepEntries(Bucket bucket, List<Bucket.Key> entries, Head head) {
    List<byte[]> names = new ArrayList<>(List.of(bucket.state()));
    List<byte[]> thresholds = new ArrayList<>();
    for (Bucket.Key entry : entries) {
      names.add(bucket.entry(entry.target()));
      thresholds.add(number(voidBefore(entry.target(), head)));
    }
    return count(SWEEP_ENTRIES.run(redis, names, thresholds));
  }

  private static long voidBefore(TargetId key, Head head) {
    try {
      TargetId cache = TargetId.of(new Target.Cache(((Target.Key) key.target()).cache()));
      return head.caches().getOrDefault(cache, head.opened());
    } catch (IllegalArgumentException e) {
      return head.opened(); // Not a name that we write, so it belongs to no cache.
    }
  }

  private CompletableFuture<?> sweepIndex(IndexSet index, List<byte[]> members) {
    List<byte[]> names = new ArrayList<>(List.of(index.key()));
    members.forEach(member -> names.add(index.bucket().entry(member)));
    return count(SWEEP_INDEX.run(redis, names, List.of(index.target().bytes())));
  }

  private CompletableFuture<?> count(CompletableFuture<Long> call) {
    return call.thenAccept(removed::inc);
  }

  private void rest() {
    long worked = System.nanoTime() - workingSince;
    if (worked > STINT.toNanos()) {
      LockSupport.parkNanos(Math.min(REST_PER_WORK * worked, CHECK_INTERVAL.toNanos()));
      lease.hold();
      workingSince = System.nanoTime();
    }
  }

  private static Script<Long> script(String file) {
    return Script.returningNumber(Sweeper.class, file);
  }
}
