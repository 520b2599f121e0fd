package io.tidemark.chaos.world;

import io.tidemark.stack.Faults;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.RedisNode;
import io.tidemark.stack.TcpProxy;
import io.tidemark.stack.Topology;
import java.util.ArrayList;
import java.util.List;

/**
 * A region's Redis, invalidators and read services.
 *
 * <p>The first invalidator and reader are on the <i>near</i> side, and the second on the <i>far</i>
 * one. Under Sentinel the sides have different addresses, so that a partition can part them.
 */
public final class Region {
  /** The name by which the far side's connections introduce themselves. */
  public static final String FAR_SIDE = "far-side";

  private final RedisDeployment redis;
  private final List<Lab.Reader> readers;
  private final Faults nearSideToSentinels = new Faults();
  private final List<String> addresses;
  final List<InvalidatorProcess> invalidators = new ArrayList<>();

  Region(RedisDeployment redis, List<Lab.Reader> readers, Owner owner) {
    this.redis = redis;
    this.readers = readers;
    if (redis.topology() == Topology.SENTINEL) {
      List<String> proxies =
          redis.sentinels().stream()
              .map(sentinel -> owner.own(TcpProxy.start(sentinel.port(), nearSideToSentinels)))
              .map(TcpProxy::address)
              .toList();
      addresses =
          List.of(
              "redis-sentinel://%s#%s"
                  .formatted(String.join(",", proxies), RedisDeployment.SENTINEL_MASTER),
              "%s?clientName=%s#%s"
                  .formatted(
                      redis.uri().replace("redis://", "redis-sentinel://"),
                      FAR_SIDE,
                      RedisDeployment.SENTINEL_MASTER));
    } else {
      addresses = List.of(redis.uri(), redis.uri());
    }
  }

  String address(int side) {
    return addresses.get(side);
  }

  public RedisDeployment redis() {
    return redis;
  }

  /** The node that began as the only primary. */
  public RedisNode node() {
    return redis.nodes().get(0);
  }

  public List<InvalidatorProcess> invalidators() {
    return List.copyOf(invalidators);
  }

  public List<Lab.Reader> readers() {
    return readers;
  }

  public Faults nearSideToSentinels() {
    return nearSideToSentinels;
  }
}
