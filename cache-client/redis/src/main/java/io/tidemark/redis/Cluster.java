package io.tidemark.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Redis Cluster. The client remembers its nodes, so the seeds are needed only at first. */
final class Cluster implements Deployment {
  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
  private static final Duration NODE_PATIENCE = Duration.ofMillis(500);

  private final RedisClusterClient client;

  /** Lettuce updates this in place. */
  private volatile Partitions partitions = new Partitions();

  Cluster(ClientResources resources, ClientOptions options, List<RedisURI> seeds) {
    client = RedisClusterClient.create(resources, seeds);
    client.setOptions(
        ClusterClientOptions.builder(options)
            .topologyRefreshOptions(
                ClusterTopologyRefreshOptions.builder()
                    .enablePeriodicRefresh(Duration.ofSeconds(10))
                    .adaptiveRefreshTriggersTimeout(Duration.ofSeconds(1))
                    .build())
            // A failed node stays listed, and every refresh would wait for it.
            .nodeFilter(node -> !(node.is(NodeFlag.FAIL) && node.hasNoSlots()))
            .validateClusterNodeMembership(false)
            .build());
  }

  @Override
  public Connection connect() {
    client.refreshPartitions();
    var connection = client.connect(ByteArrayCodec.INSTANCE);
    partitions = connection.getPartitions();
    openNodeConnections(connection);
    return new Connection(connection.async(), () -> primaries(connection), connection::closeAsync);
  }

  /**
   * Lettuce connects to a node on first use, and rejects commands until it has. A node that is down
   * is left to fail by itself, so that it keeps us from no other.
   */
  private static void openNodeConnections(StatefulRedisClusterConnection<byte[], byte[]> cluster) {
    CompletableFuture<?>[] opening =
        primaryUris(cluster)
            .map(node -> cluster.getConnectionAsync(node.getHost(), node.getPort()))
            .toArray(CompletableFuture[]::new);
    try {
      CompletableFuture.allOf(opening).get(NODE_PATIENCE.toMillis(), MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      LOG.debug("Not every primary is connected yet", e);
    }
  }

  private static List<RedisClusterAsyncCommands<byte[], byte[]>> primaries(
      StatefulRedisClusterConnection<byte[], byte[]> cluster) {
    return primaryUris(cluster)
        .map(node -> cluster.async().getConnection(node.getHost(), node.getPort()))
        .toList();
  }

  private static Stream<RedisURI> primaryUris(StatefulRedisClusterConnection<?, ?> cluster) {
    return cluster.getPartitions().stream()
        .filter(node -> node.is(NodeFlag.UPSTREAM) && !node.hasNoSlots())
        .map(RedisClusterNode::getUri);
  }

  String nodeOf(byte[] key) {
    RedisClusterNode node = partitions.getPartitionBySlot(SlotHash.getSlot(key));
    return node == null ? "nobody" : node.getNodeId();
  }

  /** Any node will do: Cluster passes a message on to all of them. */
  @Override
  public CompletableFuture<? extends StatefulRedisPubSubConnection<byte[], byte[]>>
      connectPubSub() {
    return client.connectPubSubAsync(ByteArrayCodec.INSTANCE);
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
