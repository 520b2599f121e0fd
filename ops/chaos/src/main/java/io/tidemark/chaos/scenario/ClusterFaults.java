package io.tidemark.chaos.scenario;

import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import io.tidemark.stack.Ports;
import io.tidemark.stack.RedisNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Cluster shards that fail over, and slots that move. */
final class ClusterFaults {
  private static final int PRIMARIES = 3;
  private static final int SLOTS = 16_384;
  private static final int BUCKETS_MOVED = 6;
  private static final String KEYS_PER_MIGRATE = "40";

  private ClusterFaults() {}

  /** First a shard with buckets alone, whose log lives on, and then the shard with the log. */
  static void failOver(World world) {
    List<RedisNode> nodes = world.eu().redis().nodes();
    int withLog = firstOwner(logSlot(world));
    for (int shard : List.of((withLog + 1) % PRIMARIES, withLog)) {
      RedisNode old = nodes.get(shard);
      Replication.loseTail(world, old, nodes.get(shard + PRIMARIES));
      world.admitNewcomer();
      old.restart();
      Replication.awaitInStep(world, old);
      world.awaitRecovery();
    }
    world.measurements().survivorsInL2("two Cluster failovers");
  }

  static void reshard(World world) {
    List<RedisNode> nodes = world.eu().redis().nodes();
    Set<Integer> slots = new LinkedHashSet<>(List.of(logSlot(world)));
    while (slots.size() <= BUCKETS_MOVED) {
      RedisNode node = nodes.get(slots.size() % PRIMARIES);
      slots.add(slotOf(node, node.call("RANDOMKEY")));
    }
    for (int slot : slots) {
      int owner = firstOwner(slot);
      // The log has so few keys that it moves one at a time, to be split for a while too.
      String keysAtOnce = slot == logSlot(world) ? "1" : KEYS_PER_MIGRATE;
      migrate(world, slot, nodes.get(owner), nodes.get((owner + 1) % PRIMARIES), keysAtOnce);
    }
    long redirected =
        nodes.stream()
            .mapToLong(node -> node.info("errorstat_ASK") + node.info("errorstat_TRYAGAIN"))
            .sum();
    world.timeline().confirm(redirected > 0, redirected + " commands met a slot on the move");
    world.measurements().survivorsInL2("resharding");
  }

  /** The steps of {@code redis-cli --cluster reshard}, slowly. */
  private static void migrate(
      World world, int number, RedisNode from, RedisNode to, String keysAtOnce) {
    Timeline timeline = world.timeline();
    String slot = Integer.toString(number);
    String newOwner = to.call("CLUSTER", "MYID");
    to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", from.call("CLUSTER", "MYID"));
    from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", newOwner);
    int moved = 0;
    while (true) {
      String keys = from.call("CLUSTER", "GETKEYSINSLOT", slot, keysAtOnce);
      if (keys.isEmpty()) {
        break;
      }
      List<String> command =
          new ArrayList<>(List.of("MIGRATE", Ports.HOST, "" + to.port(), "", "0", "5000", "KEYS"));
      keys.lines().forEach(command::add);
      from.call(command.toArray(String[]::new));
      moved += (int) keys.lines().count();
      timeline.pass(100);
    }
    to.call("CLUSTER", "SETSLOT", slot, "NODE", newOwner);
    from.call("CLUSTER", "SETSLOT", slot, "NODE", newOwner);
    timeline.confirm(
        moved > 0 && !to.call("CLUSTER", "COUNTKEYSINSLOT", slot).equals("0"),
        "slot %s has moved, with %d keys".formatted(slot, moved));
  }

  /** The log's keys have the namespace as their hash tag. */
  private static int logSlot(World world) {
    return slotOf(world.eu().node(), world.namespace().name());
  }

  private static int slotOf(RedisNode node, String key) {
    return Integer.parseInt(node.call("CLUSTER", "KEYSLOT", key));
  }

  /** The deployment starts with the slots in equal ranges. */
  private static int firstOwner(int slot) {
    return ((slot + 1) * PRIMARIES - 1) / SLOTS;
  }
}
