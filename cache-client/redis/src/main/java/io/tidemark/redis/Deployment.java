package io.tidemark.redis;

import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What differs between a single primary, with or without Sentinel, and a Cluster. */
interface Deployment extends AutoCloseable {
  /** One multiplexed connection, routed to whichever primary holds a command's keys. */
  record Connection(
      RedisClusterAsyncCommands<byte[], byte[]> commands,
      Supplier<List<RedisClusterAsyncCommands<byte[], byte[]>>> primaries,
      Supplier<CompletableFuture<Void>> closer) {}

  /** Finds the current primaries and connects. Blocks. */
  Connection connect();

  /**
   * Whether the last connection goes to a node that has been deposed, and may not know. Never
   * blocks.
   */
  default boolean hasMoved() {
    return false;
  }

  CompletableFuture<? extends StatefulRedisPubSubConnection<byte[], byte[]>> connectPubSub();

  @Override
  void close();
}
