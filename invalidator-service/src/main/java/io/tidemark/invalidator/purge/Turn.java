package io.tidemark.invalidator.purge;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.RedisException;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which replica purges, or sweeps. Two at once would be safe, but would undo each other's work. */
final class Turn {
  /** Thrown to abandon work when another replica has taken over, or an operator has paused it. */
  static final class LostException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Turn.class);
  private static final Script<Long> LEASE = Script.returningNumber(Turn.class, "lease.lua");
  private static final Duration TERM = Duration.ofSeconds(3);
  private static final Duration RENEWAL = Duration.ofMillis(500);

  private final RedisLink redis;
  private final List<byte[]> keys;
  private final byte[] owner = UUID.randomUUID().toString().getBytes(US_ASCII);
  private boolean held;
  private long askedAt;

  Turn(RedisLink redis, byte[] lease, byte[] paused) {
    this.redis = redis;
    this.keys = List.of(lease, paused);
  }

  /** Takes or renews the lease as needed, and is cheap to call often. */
  void hold() {
    if (!held || System.nanoTime() - askedAt > RENEWAL.toNanos()) {
      askedAt = System.nanoTime();
      held = set(TERM);
    }
    if (!held) {
      throw new LostException();
    }
  }

  /** If Redis does not answer, the lease is left to expire. */
  void release() {
    if (held) {
      held = false;
      try {
        set(Duration.ZERO);
      } catch (RedisException e) {
        LOG.debug("A lease is left to expire", e);
      }
    }
  }

  private boolean set(Duration term) {
    List<byte[]> arguments = List.of(owner, Script.number(term.toMillis()));
    return Replies.await(LEASE.run(redis, keys, arguments)) == 1;
  }
}
