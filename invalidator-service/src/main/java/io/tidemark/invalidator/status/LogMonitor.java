package io.tidemark.invalidator.status;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.tidemark.invalidator.metrics.Meters;
import io.tidemark.invalidator.purge.Controls;
import io.tidemark.invalidator.purge.Memory;
import io.tidemark.invalidator.work.Job;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.Head;
import io.tidemark.protocol.InstanceReport.Audited;
import io.tidemark.protocol.InstanceReport.HotKey;
import io.tidemark.protocol.Layout;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import io.tidemark.redis.Replies;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks at one log every second, so that status and metrics never wait for Redis. */
public final class LogMonitor implements Job {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final int MAX_SETS_COUNTED = 1024;

  /** A purge that is closer behind than this has nothing worth counting. */
  private static final Duration PURGE_AT_REST = Duration.ofSeconds(2);

  /** What Redis last said. The two ages are as of {@code at}. */
  private record Sight(
      long at, long vouchedAge, long purgeAge, long draining, Controls.@Nullable Pause paused) {}

  private record Company(
      LogStatus.Instances instances, List<HotKey> hotKeys, List<Audited> audits) {}

  private final String name;
  private final RedisLink redis;
  private final LogKeys keys;
  private final LongSupplier lag;
  private final Supplier<Optional<String>> trouble;
  private final Roster roster = new Roster();
  final Listener listener;

  /** The newest canary's milliseconds, by Kafka cluster. */
  final Map<String, Double> propagation = new ConcurrentHashMap<>();

  private volatile Sight sight = new Sight(System.nanoTime(), 0, 0, 0, null);
  private volatile Company company = company();
  private volatile @Nullable Memory memory;
  private volatile @Nullable String problem = "starting";

  /**
   * It connects {@code redis}, and keeps it connected. {@code trouble} is that of the jobs that
   * write the log.
   */
  public LogMonitor(
      String name,
      RedisLink redis,
      LogKeys keys,
      LongSupplier lag,
      Supplier<Optional<String>> trouble) {
    this.trouble = trouble;
    this.name = name;
    this.redis = redis;
    this.keys = keys;
    this.lag = lag;
    this.listener = new Listener(redis, keys, roster);
  }

  public String name() {
    return name;
  }

  public LogStatus status() {
    Sight last = sight;
    Company present = company;
    // A look that is on time is as good as now. One that is overdue may be stuck.
    long overdue =
        Math.max(0, NANOSECONDS.toMillis(System.nanoTime() - last.at - INTERVAL.toNanos()));
    // Our jobs' trouble matters only if no other replica is doing their work.
    String cause =
        problem == null && last.vouchedAge > LogStatus.MAX_AGE.toMillis()
            ? trouble.get().orElse(null)
            : problem;
    return new LogStatus(
        name,
        cause,
        last.vouchedAge + overdue,
        lag.getAsLong(),
        new TreeMap<>(propagation),
        new LogStatus.Purge(last.purgeAge + overdue, last.draining, last.paused),
        memory,
        present.instances,
        present.hotKeys,
        present.audits);
  }

  public void report(Meters meters) {
    meters.gauge(
        "tidemark.log.vouched.age.seconds",
        "Every event older than this is in the log",
        () -> status().vouchedAgeMillis() / 1e3);
    meters.gauge(
        "tidemark.log.lag.events", "Records that Kafka has and the log has not", lag::getAsLong);
    meters.gauge(
        "tidemark.purge.behind.seconds",
        "The entries of every event older than this have left Redis",
        () -> status().purge().behindMillis() / 1e3);
    meters.gauge(
        "tidemark.purge.paused",
        "1 while an operator has paused the purge",
        () -> sight.paused == null ? 0 : 1);
    meters.gauge(
        "tidemark.redis.memory.ratio",
        "The share of maxmemory in use on the fullest primary; 0 without a limit",
        () -> Optional.ofNullable(memory).map(Memory::fullest).orElse(0.0));
    for (Roster.State state : Roster.State.values()) {
      meters
          .with("state", state)
          .gauge(
              "tidemark.instances",
              "Instances that follow the log",
              () -> company.instances.counts().getOrDefault(state.toString(), 0L));
    }
  }

  @Override
  public void step() throws InterruptedException {
    company = company();
    boolean open;
    try {
      boolean reconnected = redis.connect();
      open = look();
      listener.keepAlive(reconnected);
      memory = Memory.of(redis);
      problem = open ? null : "the log is not open yet";
    } catch (RedisException e) {
      problem = Replies.describe(e);
      if (!(e instanceof RedisCommandExecutionException) || problem.contains("READONLY")) {
        redis.disconnect();
      }
      throw e;
    }
    Thread.sleep(INTERVAL.toMillis() / (open ? 1 : 10));
  }

  private Company company() {
    long now = System.nanoTime();
    return new Company(roster.instances(now), roster.hotKeys(now), roster.audits(now));
  }

  private boolean look() {
    Head head = new RedisLogReader(redis, keys).head();
    if (head == null || head.vouched() == 0) {
      return false;
    }
    long at = System.nanoTime();
    long vouchedAge = MICROSECONDS.toMillis(head.time() - head.vouched());
    long purgeAge = MICROSECONDS.toMillis(head.time() - Math.max(head.purged(), head.opened()));
    Controls.Pause paused = new Controls(redis, keys).currentPause();
    // First without the count, which needs every shard.
    sight = new Sight(at, vouchedAge, purgeAge, 0, paused);
    if (purgeAge > PURGE_AT_REST.toMillis()) {
      sight = new Sight(at, vouchedAge, purgeAge, draining(head), paused);
    }
    return true;
  }

  private long draining(Head head) {
    Map<Bucket, Future<List<byte[]>>> pending = new LinkedHashMap<>();
    new Layout(keys.namespace(), head.buckets())
        .buckets()
        .forEach(bucket -> pending.put(bucket, redis.commands().hkeys(bucket.pending())));
    return pending.entrySet().stream()
        .flatMap(
            sets ->
                Replies.await(sets.getValue()).stream()
                    .map(target -> sets.getKey().detached(TargetId.wrap(target))))
        .limit(MAX_SETS_COUNTED)
        .map(redis.commands()::scard)
        .toList()
        .stream()
        .mapToLong(Replies::await)
        .sum();
  }

  @Override
  public Duration retryDelay() {
    return INTERVAL;
  }

  @Override
  public void finish() {
    listener.close();
  }
}
