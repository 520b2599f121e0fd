package io.tidemark.redis;

import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** Channels on a connection of its own. Neither opening nor closing them blocks. */
public final class Subscription implements AutoCloseable {
  private final CompletableFuture<? extends StatefulRedisPubSubConnection<byte[], byte[]>> opening;
  private final CompletableFuture<Void> ready;

  Subscription(
      CompletableFuture<? extends StatefulRedisPubSubConnection<byte[], byte[]>> opening,
      List<byte[]> channels,
      BiConsumer<byte[], byte[]> listener) {
    this.opening = opening;
    this.ready =
        opening.thenCompose(
            connection -> {
              connection.addListener(
                  new RedisPubSubAdapter<>() {
                    @Override
                    public void message(byte[] from, byte[] message) {
                      listener.accept(from, message);
                    }
                  });
              return connection.async().subscribe(channels.toArray(byte[][]::new));
            });
  }

  /** Completes when Redis has confirmed the subscription, and fails if it will not. */
  public CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public void close() {
    var unused = opening.thenCompose(connection -> connection.closeAsync());
  }
}
