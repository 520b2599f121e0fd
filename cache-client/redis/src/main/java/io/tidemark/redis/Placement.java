package io.tidemark.redis;

import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import java.util.HashSet;
import java.util.Set;

/**
 * Which server process holds which keys. A scan of every primary has seen every key only if this
 * was settled before it, and is the same afterwards.
 *
 * @param settled false while a slot is moving, or is on a primary that the link does not know of
 */
public record Placement(Set<String> holdings, boolean settled) {
  public static Placement of(RedisLink redis) {
    Set<String> holdings = new HashSet<>();
    int slots = 0;
    boolean moving = false;
    for (var primary : redis.primaries()) {
      String holding = line(Replies.await(primary.info("server")), "run_id:");
      if (redis.isCluster()) {
        String own = line(Replies.await(primary.clusterNodes()), "myself");
        var node = ClusterPartitionParser.parse(own).getPartition(0);
        holding += " " + node.getConfigEpoch() + " " + node.getSlots().hashCode();
        slots += node.getSlots().size();
        moving |= own.contains("->-") || own.contains("-<-");
      }
      holdings.add(holding);
    }
    return new Placement(holdings, !redis.isCluster() || (slots == SlotHash.SLOT_COUNT && !moving));
  }

  private static String line(String text, String marker) {
    return text.lines().filter(line -> line.contains(marker)).findFirst().orElse("");
  }
}
