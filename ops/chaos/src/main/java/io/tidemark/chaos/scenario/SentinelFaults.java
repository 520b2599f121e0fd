package io.tidemark.chaos.scenario;

import io.tidemark.chaos.world.Region;
import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import io.tidemark.stack.Faults.Fault;
import io.tidemark.stack.Ports;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.RedisNode;
import java.util.List;

/** A primary that Sentinel replaces: dead, or still serving some clients. */
final class SentinelFaults {
  /** As it is sent by those who log in as that user: the sentinels and the replica. */
  private static final String PEER = "\r\n" + RedisNode.USER + "\r\n";

  private SentinelFaults() {}

  static void failOver(World world) {
    RedisNode old = world.eu().redis().nodes().get(0);
    RedisNode promoted = world.eu().redis().nodes().get(1);
    Replication.loseTail(world, old, promoted);
    world.admitNewcomer();
    world.awaitRecovery();
    old.restart();
    demote(world, old, promoted);
    world.measurements().survivorsInL2("a Sentinel failover");
  }

  /**
   * The old primary, one invalidator and one reader are cut off together. When that heals, the old
   * primary becomes a replica under their open connections.
   */
  static void splitBrain(World world) {
    Timeline timeline = world.timeline();
    RedisDeployment redis = world.eu().redis();
    RedisNode old = redis.nodes().get(0);
    RedisNode promoted = redis.nodes().get(1);
    List<Fault> cuts =
        List.of(
            world.eu().nearSideToSentinels().partition(),
            redis.faults().partition(old.port(), PEER),
            redis.faults().partition(old.port(), Region.FAR_SIDE));
    timeline.note("the primary, an invalidator and eu-1 are cut off from the rest");
    timeline.await(promoted + " is promoted", promoted::isPrimary);
    world.awaitCaughtUp(world.eu().readers().subList(1, 2));
    long oldBefore = appends(old);
    long promotedBefore = appends(promoted);
    world.admitNewcomer();
    timeline.pass(World.MAX_STALENESS.toMillis() + 500);
    long toOld = appends(old) - oldBefore;
    long toPromoted = appends(promoted) - promotedBefore;
    timeline.confirm(
        old.isPrimary() && promoted.isPrimary() && toOld > 0 && toPromoted > 0,
        "two primaries have taken %d and %d appends".formatted(toOld, toPromoted));
    demote(world, old, promoted);
    timeline.await("it has answered READONLY", () -> old.info("errorstat_READONLY") > 0);
    cuts.forEach(Fault::close);
    timeline.note("the partition heals");
    world.measurements().survivorsInL2("a split brain");
  }

  private static long appends(RedisNode node) {
    return node.info("cmdstat_xadd");
  }

  /** Sentinel would do this itself, some ten seconds later. */
  private static void demote(World world, RedisNode old, RedisNode primary) {
    old.call("REPLICAOF", Ports.HOST, Integer.toString(world.eu().redis().announcedPort(primary)));
    Replication.awaitInStep(world, old);
  }
}
