package io.tidemark.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.output.ListOfMapsOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Asks a server what kind of deployment it belongs to, through a client that the caller owns. */
record Discovery(RedisClient client, Duration connectTimeout) {
  /**
   * @throws RedisException if no seed answers
   * @throws IllegalArgumentException if the address does not fit what answers there
   */
  Deployment discover(RedisAddress address) {
    List<RedisURI> seeds = address.seeds();
    for (RedisURI seed : seeds) {
      seed.setTimeout(connectTimeout);
      seed.getSentinels().forEach(sentinel -> sentinel.setTimeout(connectTimeout));
    }
    if (!seeds.get(0).getSentinels().isEmpty()) {
      return new Sentinels(client, seeds.get(0));
    }
    RedisException failure = new RedisConnectionException("no address to try");
    for (RedisURI seed : seeds) {
      try {
        return identify(seed, address);
      } catch (RedisException e) {
        failure = e;
      }
    }
    throw failure;
  }

  private Deployment identify(RedisURI seed, RedisAddress address) {
    // Sentinel and Cluster refuse SELECT.
    RedisURI node = RedisURI.builder(seed).withDatabase(0).build();
    String mode = mode(node);
    if (mode.equals("sentinel")) {
      return new Sentinels(client, primaryBehind(node, address.database()));
    }
    if (mode.equals("cluster")) {
      if (address.database() != 0) {
        throw new IllegalArgumentException(
            "Redis at %s is a Cluster, which has no database %d"
                .formatted(address, address.database()));
      }
      return new Cluster(client.getResources(), client.getOptions(), address.seeds());
    }
    if (address.seeds().size() > 1) {
      throw new IllegalArgumentException(
          "Redis at " + address + " is standalone, so its address must name one host");
    }
    return new SinglePrimary(client, seed);
  }

  /** HELLO, unlike INFO, is open to every ACL user. */
  private String mode(RedisURI node) {
    StringCodec codec = StringCodec.UTF8;
    try (var connection = client.connect(node)) {
      List<Object> hello =
          connection
              .sync()
              .dispatch(CommandType.HELLO, new ArrayOutput<>(codec), new CommandArgs<>(codec));
      return String.valueOf(hello.get(hello.indexOf("mode") + 1));
    }
  }

  private RedisURI primaryBehind(RedisURI sentinel, int database) {
    try (var connection = client.connectSentinel(sentinel)) {
      List<String> names =
          connection.sync().masters().stream().map(primary -> primary.get("name")).toList();
      if (names.size() != 1) {
        throw new IllegalArgumentException(
            "this Sentinel watches %s; choose one with redis-sentinel://host:port#name"
                .formatted(names));
      }
      RedisURI.Builder uri =
          RedisURI.builder()
              .withSentinelMasterId(names.get(0))
              .withSentinel(sentinel)
              .withSsl(sentinel)
              .withAuthentication(sentinel)
              .withTimeout(sentinel.getTimeout())
              .withDatabase(database);
      for (Map<?, ?> other : otherSentinels(sentinel, names.get(0))) {
        uri.withSentinel(
            RedisURI.builder(sentinel)
                .withHost(String.valueOf(other.get("ip")))
                .withPort(Integer.parseInt(String.valueOf(other.get("port"))))
                .build());
      }
      return uri.build();
    }
  }

  /** Knowing them all, we still find the primary when the one we were given is down. */
  private List<Map<String, String>> otherSentinels(RedisURI sentinel, String name) {
    StringCodec codec = StringCodec.UTF8;
    try (var connection = client.connect(sentinel)) {
      return connection
          .sync()
          .dispatch(
              CommandType.SENTINEL,
              new ListOfMapsOutput<>(codec),
              new CommandArgs<>(codec).add("SENTINELS").add(name));
    }
  }
}
