package io.tidemark.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A Lettuce client and its threads. */
final class Driver {
  /** One for every attempt to connect: closing the last one would stop the I/O threads. */
  final RedisClient client;

  private final WatchedThreads threads = new WatchedThreads();
  private volatile @Nullable EventLoop newestIoThread;

  Driver(ClientOptions options) {
    client =
        RedisClient.create(
            ClientResources.builder()
                .nettyCustomizer(
                    new NettyCustomizer() {
                      @Override
                      public void afterChannelInitialized(Channel channel) {
                        newestIoThread = channel.eventLoop();
                      }
                    })
                .ioThreadPoolSize(2)
                .computationThreadPoolSize(2)
                .threadFactoryProvider(threads::named)
                .reconnectDelay(
                    Delay.exponential(
                        Duration.ofMillis(10), Duration.ofSeconds(1), 2, MILLISECONDS))
                .build());
    client.setOptions(options);
  }

  /** The thread of the connection that was opened last. */
  @Nullable EventLoop newestIoThread() {
    return newestIoThread;
  }

  /** Whether a thread has ended. Netty lets an {@code Error} end one, and never replaces it. */
  boolean isBroken() {
    return threads.anyHasEnded();
  }

  /** Takes a few seconds at most, even where a thread is no longer there to answer. */
  void shutdown() {
    try {
      client.shutdownAsync().get(3, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException | RuntimeException e) {
      // Stopping the threads closes whatever is left.
    }
    client.getResources().shutdown(0, 2, SECONDS).awaitUninterruptibly(3, SECONDS);
  }
}
