package io.tidemark.invalidator.status;

import io.tidemark.protocol.Frame;
import io.tidemark.protocol.InstanceReport;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Subscribes to a log as an instance does, and hears canaries and the instances' reports. */
final class Listener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);

  /** Frames come ten times a second, so by then the socket may be open and dead. */
  private static final Duration MAX_SILENCE = Duration.ofSeconds(3);

  private final RedisLink redis;
  private final byte[] frames;
  private final byte[] reports;
  private final Roster roster;
  private final Map<TargetId, CompletableFuture<Boolean>> expected = new ConcurrentHashMap<>();

  private @Nullable Subscription subscription;
  private volatile long heardAt;
  private volatile boolean hasHeard;

  Listener(RedisLink redis, LogKeys keys, Roster roster) {
    this.redis = redis;
    this.frames = keys.frames(redis.address().database());
    this.reports = keys.reports(redis.address().database());
    this.roster = roster;
  }

  void keepAlive(boolean reconnected) {
    if (reconnected
        || subscription == null
        || System.nanoTime() - heardAt > MAX_SILENCE.toNanos()) {
      close();
      heardAt = System.nanoTime();
      subscription = redis.subscribe(List.of(frames, reports), this::hear);
    }
    if (subscription.ready().isDone()) {
      Replies.await(subscription.ready()); // It throws if the ACL lacks SUBSCRIBE.
    }
  }

  /** False until a frame has come: before that, a canary would be missed through no fault. */
  boolean hasHeard() {
    return hasHeard;
  }

  /** Completes with true when a frame names {@code target}. A caller that gives up completes it. */
  CompletableFuture<Boolean> expect(TargetId target) {
    CompletableFuture<Boolean> heard = new CompletableFuture<>();
    expected.put(target, heard);
    var unused = heard.whenComplete((arrived, failure) -> expected.remove(target, heard));
    return heard;
  }

  private void hear(byte[] channel, byte[] message) {
    try {
      if (Arrays.equals(channel, reports)) {
        roster.hear(Json.MAPPER.readValue(message, InstanceReport.class), System.nanoTime());
        return;
      }
      heardAt = System.nanoTime();
      hasHeard = true;
      if (!expected.isEmpty()) {
        Frame.decode(message).targets().stream()
            .map(expected::get)
            .filter(Objects::nonNull)
            .forEach(heard -> heard.complete(true));
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Ignored a message that is neither a frame nor a report", e);
    }
  }

  @Override
  public void close() {
    if (subscription != null) {
      subscription.close();
      subscription = null;
    }
  }
}
