package io.tidemark.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterURIUtil;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.stream.Collectors;

/** Where a Redis deployment can be reached: one or more of its nodes, with credentials. */
public record RedisAddress(List<RedisURI> seeds) {
  private static final String FORMS =
      "expected redis://[user:password@]host[:port][,host:port...][/database], rediss://... for"
          + " TLS, or redis-sentinel://host:port[,host:port...]#name, with special characters in"
          + " the password percent-encoded";

  /**
   * Reads a Redis URI. A bare {@code host:port} is taken as {@code redis://host:port}.
   *
   * @throws IllegalArgumentException with a message that never repeats {@code text}, since that may
   *     hold a password
   */
  public static RedisAddress parse(String text) {
    String address = text.strip().replaceAll("\\s*,\\s*(rediss?://)?", ",");
    try {
      URI uri = new URI(address.contains("://") ? address : "redis://" + address);
      boolean seedList =
          uri.getHost() == null && address.contains(",") && !uri.getScheme().endsWith("sentinel");
      return new RedisAddress(
          seedList ? RedisClusterURIUtil.toRedisURIs(uri) : List.of(RedisURI.create(uri)));
    } catch (URISyntaxException | RuntimeException e) {
      throw new IllegalArgumentException("not a Redis address: " + FORMS);
    }
  }

  public int database() {
    return seeds.get(0).getDatabase();
  }

  /** The hosts and ports alone, for logs. */
  @Override
  public String toString() {
    return seeds.stream()
        .flatMap(
            seed -> (seed.getSentinels().isEmpty() ? List.of(seed) : seed.getSentinels()).stream())
        .map(node -> node.getHost() + ':' + node.getPort())
        .collect(Collectors.joining(","));
  }
}
