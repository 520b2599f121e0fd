package io.tidemark.invalidator.purge;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Script;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Which replica purges and sweeps. Two at once would be safe, but would undo each other's work. */
public final class PurgeLease {
  /** Thrown to abandon work when another replica has taken over. */
  static final class LostException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final Script<Long> LEASE = Script.returningNumber(PurgeLease.class, "lease.lua");
  private static final Duration TERM = Duration.ofSeconds(3);
  private static final Duration RENEWAL = Duration.ofMillis(500);

  private final RedisLink redis;
  private final LogKeys keys;
  private final byte[] owner = UUID.randomUUID().toString().getBytes(US_ASCII);
  private boolean held;
  private long askedAt;

  public PurgeLease(RedisLink redis, LogKeys keys) {
    this.redis = redis;
    this.keys = keys;
  }

  /** Takes or renews the lease as needed, and is cheap to call often. */
  synchronized void hold() {
    if (!held || System.nanoTime() - askedAt > RENEWAL.toNanos()) {
      askedAt = System.nanoTime();
      held = set(TERM);
    }
    if (!held) {
      throw new LostException();
    }
  }

  synchronized void release() {
    if (held) {
      held = false;
      set(Duration.ZERO);
    }
  }

  private boolean set(Duration term) {
    List<byte[]> arguments = List.of(owner, Script.number(term.toMillis()));
    return Replies.await(LEASE.run(redis, List.of(keys.purger()), arguments)) == 1;
  }
}
