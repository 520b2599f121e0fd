package io.tidemark.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A standalone server, or the one that {@link Sentinels} name as the primary at each connect. */
record SinglePrimary(RedisClient client, RedisURI uri) implements Deployment {
  @Override
  public Connection connect() {
    var connection = client.connect(ByteArrayCodec.INSTANCE, uri);
    return new Connection(
        connection.async(), () -> List.of(connection.async()), connection::closeAsync);
  }

  @Override
  public CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> connectPubSub() {
    return client.connectPubSubAsync(ByteArrayCodec.INSTANCE, uri).toCompletableFuture();
  }

  @Override
  public void close() {
    // The client is the link's.
  }
}
