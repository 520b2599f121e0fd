package io.tidemark.stack;

import java.util.List;
import java.util.stream.Stream;

/** What a test may change about a {@link RedisDeployment}. Each method returns a changed copy. */
public final class RedisOptions {
  final List<String> config;
  final int replicasPerPrimary;
  final boolean proxied;

  private RedisOptions(List<String> config, int replicasPerPrimary, boolean proxied) {
    this.config = config;
    this.replicasPerPrimary = replicasPerPrimary;
    this.proxied = proxied;
  }

  public static RedisOptions defaults() {
    return new RedisOptions(List.of(), 0, false);
  }

  /**
   * Adds lines to the end of {@code redis.conf} on every node but the sentinels. The deployment has
   * an ACL user of its own, so these may turn the default user off.
   */
  public RedisOptions config(String... lines) {
    return new RedisOptions(
        Stream.concat(config.stream(), Stream.of(lines)).toList(), replicasPerPrimary, proxied);
  }

  /** Gives each Cluster primary replicas, which take over seconds after it fails. */
  public RedisOptions replicasPerPrimary(int replicas) {
    if (replicas < 0) {
      throw new IllegalArgumentException("replicasPerPrimary is negative: " + replicas);
    }
    return new RedisOptions(config, replicas, proxied);
  }

  /**
   * Puts a {@link TcpProxy} in front of each node, for {@link RedisDeployment#faults}. Nodes
   * announce their proxy's port, so replication and the sentinels' checks pass through it too.
   */
  public RedisOptions proxied() {
    return new RedisOptions(config, replicasPerPrimary, true);
  }
}
