package io.tidemark.invalidator.purge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.ScriptOutputType;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;

/** A shard, as the keys that match a pattern, with a replica that is as far behind as we like. */
record SimulatedFailover(RedisLink redis, String pattern) {
  private static final String EACH = "for _, key in ipairs(redis.call('KEYS', ARGV[1])) do %s end ";
  private static final String REPLICA = "'replica:' .. ";

  /** The replica catches up. */
  void replicate() {
    run(drop(REPLICA) + each("", "redis.call('COPY', key, 'replica:' .. key)"));
  }

  /**
   * They change places. Doing so again and again is a split brain, seen by a client that wavers.
   */
  void promoteReplica() {
    run(
        each("", "redis.call('RENAME', key, 'old:' .. key)")
            + each(REPLICA, "redis.call('RENAME', key, key:sub(#'replica:' + 1))")
            + each("'old:' .. ", "redis.call('RENAME', key, 'replica:' .. key:sub(#'old:' + 1))"));
  }

  void wipe() {
    run(drop(""));
  }

  private static String drop(String prefix) {
    return each(prefix, "redis.call('DEL', key)");
  }

  private static String each(String prefix, String action) {
    return EACH.replace("ARGV", prefix + "ARGV").formatted(action);
  }

  private void run(String script) {
    Replies.await(
        redis
            .commands()
            .eval(script, ScriptOutputType.VALUE, new byte[0][], pattern.getBytes(UTF_8)));
  }
}
