package io.tidemark.chaos.scenario;

import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import io.tidemark.stack.Faults;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.RedisNode;

/** A failover that loses writes, the same under Sentinel and Cluster. */
final class Replication {
  private static final long HELD_MILLIS = 1_500;

  private Replication() {}

  /** Holds replication, kills the primary, and returns once the replica has taken over. */
  static void loseTail(World world, RedisNode primary, RedisNode replica) {
    Timeline timeline = world.timeline();
    RedisDeployment redis = world.eu().redis();
    Faults.Fault held = redis.faults().partition(primary.port(), "PSYNC");
    try (held) {
      timeline.during("replication from " + primary + " is held", () -> timeline.pass(HELD_MILLIS));
      long written = primary.info("master_repl_offset");
      timeline.during(primary + " is killed", primary::kill);
      timeline.await(replica + " is promoted", replica::isPrimary);
      long lost = written - replica.info("second_repl_offset");
      timeline.confirm(lost > 0, lost + " bytes of writes are lost");
    }
  }

  static void awaitInStep(World world, RedisNode replica) {
    world
        .timeline()
        .await(
            replica + " is a replica, and in step",
            () -> replica.call("INFO", "replication").contains("master_link_status:up"));
  }
}
