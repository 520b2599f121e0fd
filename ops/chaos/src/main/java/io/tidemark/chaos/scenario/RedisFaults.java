package io.tidemark.chaos.scenario;

import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import io.tidemark.stack.RedisNode;

/** A standalone Redis that dies, hangs, fills up or goes back in time. */
final class RedisFaults {
  private RedisFaults() {}

  static void killAndWipe(World world) {
    RedisNode redis = world.eu().node();
    world.timeline().during("Redis is killed", redis::kill);
    world.outlastMaxStaleness();
    world.timeline().during("Redis starts again, empty", redis::restart);
    world.awaitRecovery();
    world.revisitDormantRows();
    flushScripts(world);
    flushAll(world);
  }

  static void flushScripts(World world) {
    RedisNode redis = world.eu().node();
    long refused = redis.info("errorstat_NOSCRIPT");
    redis.call("SCRIPT", "FLUSH");
    world
        .timeline()
        .await("scripts are flushed, and missed", () -> redis.info("errorstat_NOSCRIPT") > refused);
    world.timeline().pass(500);
  }

  /** With events waiting in Kafka, which a new log must not skip unnoticed. */
  static void flushAll(World world) {
    RedisNode redis = world.eu().node();
    InvalidatorFaults.whileFrozen(
        world,
        () -> {
          redis.call("SET", "canary", "");
          world.timeline().pass(500);
          redis.call("FLUSHALL");
          world.timeline().confirm(redis.call("EXISTS", "canary").equals("0"), "Redis is wiped");
        });
    world.timeline().pass(1_000);
  }

  static void freeze(World world) {
    world.timeline().during("Redis is frozen", world.eu().node()::freeze);
    world.outlastMaxStaleness();
    world.timeline().during("Redis is thawed", world.eu().node()::thaw);
  }

  /** An instance starts while only the snapshot's log is there to be read. */
  static void restoreOldSnapshot(World world) {
    Timeline timeline = world.timeline();
    RedisNode redis = world.eu().node();
    timeline.during("a snapshot is taken", () -> redis.call("SAVE"));
    redis.call("SET", "canary", "");
    timeline.pass(World.MAX_STALENESS.toMillis() + 1_000);
    InvalidatorFaults.whileFrozen(
        world,
        () -> {
          redis.restart();
          long keys = redis.info("rdb_last_load_keys_loaded");
          timeline.confirm(
              keys > 0 && redis.call("EXISTS", "canary").equals("0"),
              "Redis is back at the snapshot, of " + keys + " keys");
          world.admitNewcomer();
          timeline.pass(1_000);
        });
  }

  static void fill(World world) {
    squeeze(world, "noeviction", "errorstat_OOM");
    squeeze(world, "volatile-lru", "evicted_keys");
    squeeze(world, "allkeys-lru", "evicted_keys");
  }

  /** Takes away a third of the memory that the data needs, so that every store meets the limit. */
  static void squeeze(World world, String policy, String counter) {
    RedisNode redis = world.eu().node();
    world.revisitDormantRows();
    long before = redis.info(counter);
    long limit = redis.info("used_memory") - redis.info("used_memory_dataset") / 3;
    redis.call("CONFIG", "SET", "maxmemory-policy", policy, "maxmemory", Long.toString(limit));
    world.timeline().note("Redis is full, under " + policy);
    world.timeline().pass(World.MAX_STALENESS.toMillis() + 500);
    long count = redis.info(counter) - before;
    world.timeline().confirm(count > 0, counter + " rose by " + count);
    // Invalidation has to go on while it is full.
    world.awaitRecovery();
    redis.call("CONFIG", "SET", "maxmemory", "0");
  }
}
