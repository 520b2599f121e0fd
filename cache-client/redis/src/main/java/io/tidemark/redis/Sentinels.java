package io.tidemark.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A primary under Sentinel. One that is cut off from its sentinels goes on answering after they
 * have replaced it, so we keep asking them.
 */
final class Sentinels implements Deployment {
  private static final Duration ASK_INTERVAL = Duration.ofSeconds(2);

  private final SinglePrimary primary;
  private @Nullable CompletableFuture<StatefulRedisSentinelConnection<String, String>> sentinel;
  private @Nullable SocketAddress connectedTo;
  private CompletableFuture<@Nullable SocketAddress> answer =
      CompletableFuture.completedFuture(null);
  private long askedAt;

  Sentinels(RedisClient client, RedisURI uri) {
    this.primary = new SinglePrimary(client, uri);
  }

  /** We ask first: if the primary changes in between, the worst is a needless reconnect. */
  @Override
  public Connection connect() {
    close();
    ask();
    connectedTo = Replies.await(answer);
    return primary.connect();
  }

  @Override
  public boolean hasMoved() {
    if (!answer.isDone()) {
      return false;
    }
    boolean failed = answer.isCompletedExceptionally();
    if (!failed && !Objects.equals(answer.join(), connectedTo)) {
      return true;
    }
    if (System.nanoTime() - askedAt > ASK_INTERVAL.toNanos()) {
      if (failed) {
        close(); // The next connection tries each sentinel in turn.
      }
      ask();
    }
    return false;
  }

  private void ask() {
    if (sentinel == null) {
      sentinel = primary.client().connectSentinelAsync(StringCodec.UTF8, primary.uri());
    }
    askedAt = System.nanoTime();
    answer =
        sentinel.thenCompose(
            open -> open.async().getMasterAddrByName(primary.uri().getSentinelMasterId()));
  }

  @Override
  public CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> connectPubSub() {
    return primary.connectPubSub();
  }

  @Override
  public void close() {
    if (sentinel != null) {
      var unused = sentinel.thenCompose(StatefulRedisSentinelConnection::closeAsync);
      sentinel = null;
    }
  }
}
