package io.tidemark.client.store;

import io.lettuce.core.RedisCommandTimeoutException;
import io.tidemark.client.log.LogSync;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends work to the buckets that hold its keys, all at once and in bounded commands. Redis is only
 * a cache, so a command that fails is counted and otherwise has no effect. A node that lets one
 * time out gets no more until it answers a probe.
 */
public final class Buckets {
  /** The work of one command, counted in keys touched. */
  static final int MAX_WEIGHT = 512;

  private static final Logger LOG = LoggerFactory.getLogger(Buckets.class);
  private static final Duration PROBE_INTERVAL = Duration.ofMillis(200);

  /** How to send some items that share a bucket. */
  record Command<T>(
      Function<T, TargetId> keyOf,
      ToIntFunction<T> weightOf,
      BiFunction<Bucket, List<T>, CompletableFuture<Void>> send) {}

  private static final class Group<T> {
    final List<T> items = new ArrayList<>();
    int weight;
  }

  private final RedisLink redis;
  private final LogSync sync;
  private final Timers timers;
  private final Set<String> silentNodes = ConcurrentHashMap.newKeySet();
  private final LongAdder failures = new LongAdder();

  public Buckets(RedisLink redis, LogSync sync, Timers timers) {
    this.redis = redis;
    this.sync = sync;
    this.timers = timers;
  }

  public boolean allAnswer() {
    return redis.isConnected() && silentNodes.isEmpty();
  }

  public long failures() {
    return failures.sum();
  }

  /** Null while Redis cannot be used. */
  @Nullable Bucket bucketOf(TargetId key) {
    LogSync.Region region = sync.region();
    return region == null || !redis.isConnected() ? null : region.layout().bucketOf(key);
  }

  /** The future never fails. */
  <T> CompletableFuture<Void> send(List<T> items, Command<T> command) {
    List<CompletableFuture<Void>> replies = new ArrayList<>(1);
    LogSync.Region region = sync.region();
    if (region != null && redis.isConnected()) {
      Map<Bucket, Group<T>> groups = new HashMap<>();
      for (T item : items) {
        Bucket bucket = region.layout().bucketOf(command.keyOf.apply(item));
        Group<T> group = groups.computeIfAbsent(bucket, unused -> new Group<>());
        group.items.add(item);
        group.weight += command.weightOf.applyAsInt(item);
        if (group.weight >= MAX_WEIGHT) {
          groups.remove(bucket);
          send(bucket, group.items, command, replies);
        }
      }
      groups.forEach((bucket, group) -> send(bucket, group.items, command, replies));
    }
    return replies.size() == 1
        ? replies.get(0)
        : CompletableFuture.allOf(replies.toArray(CompletableFuture[]::new));
  }

  private <T> void send(
      Bucket bucket, List<T> items, Command<T> command, List<CompletableFuture<Void>> replies) {
    try {
      if (silentNodes.isEmpty() || !silentNodes.contains(redis.nodeOf(bucket.state()))) {
        replies.add(
            command.send.apply(bucket, items).exceptionally(failure -> failed(bucket, failure)));
      }
    } catch (RuntimeException e) {
      failed(bucket, e);
    }
  }

  private @Nullable Void failed(Bucket bucket, Throwable failure) {
    failures.increment();
    LOG.debug("A command for {} failed", bucket, failure);
    String node = redis.nodeOf(bucket.state());
    if (Replies.cause(failure) instanceof RedisCommandTimeoutException && silentNodes.add(node)) {
      timers.repeat(PROBE_INTERVAL.toNanos(), () -> probe(node, bucket));
    }
    return null;
  }

  private boolean probe(String node, Bucket bucket) {
    var unused =
        Replies.of(() -> redis.commands().mget(bucket.state()))
            .thenRun(() -> silentNodes.remove(node));
    return silentNodes.contains(node);
  }
}
