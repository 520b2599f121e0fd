package io.tidemark.invalidator.purge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator's hold on one log's purge and sweep. It is kept in Redis, so every replica obeys. */
public record Controls(RedisLink redis, LogKeys keys) {
  /** Who paused, and when the work goes on by itself. */
  public record Pause(String by, long resumesInSeconds) {}

  /** Unlike a plain SET, it is let through by a full Redis, which is when a sweep is wanted. */
  private static final Script<Long> SET = Script.returningNumber(Controls.class, "control.lua");

  private static final Duration REQUEST_LIFE = Duration.ofHours(1);

  public void pause(String by, Duration time) {
    set(keys.paused(), by, time);
  }

  public void resume() {
    Replies.await(redis.commands().del(keys.paused()));
  }

  public void requestSweep(String by) {
    set(keys.sweepNow(), by, REQUEST_LIFE);
  }

  public @Nullable Pause currentPause() {
    byte[] by = Replies.await(redis.commands().get(keys.paused()));
    return by == null
        ? null
        : new Pause(
            new String(by, UTF_8),
            Math.max(0, Replies.await(redis.commands().pttl(keys.paused()))) / 1000);
  }

  private void set(byte[] key, String by, Duration time) {
    Replies.await(
        SET.run(redis, List.of(key), List.of(by.getBytes(UTF_8), Script.number(time.toMillis()))));
  }
}
