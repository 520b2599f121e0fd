package io.tidemark.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.ClientOptions.DisconnectedBehavior;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a Redis deployment of any kind, on which nothing waits without bound. Every
 * command times out, and while the link is down it fails at once.
 *
 * <p>One owner calls {@link #connect}, and {@link #disconnect} when Redis stops answering or is no
 * longer the primary; the next {@code connect} looks for the primary again. Any thread may send
 * commands.
 */
public final class RedisLink implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
  private static final int MAX_COMMANDS_IN_FLIGHT = 50_000;

  private final RedisAddress address;
  private final ClientOptions options;
  private final Duration overdue;
  private final boolean ownsThreads;

  /** Shared with every link that {@link #another} makes. */
  private final AtomicReference<Driver> newestDriver;

  private Driver driver;
  private boolean closed;
  private volatile @Nullable EventLoop ioThread;
  private volatile @Nullable Deployment deployment;
  private volatile Deployment.@Nullable Connection connection;

  public RedisLink(RedisAddress address, SslOptions tls, Duration commandTimeout) {
    this.address = address;
    this.overdue = commandTimeout.multipliedBy(2).plus(CONNECT_TIMEOUT);
    this.options =
        ClientOptions.builder()
            .disconnectedBehavior(DisconnectedBehavior.REJECT_COMMANDS)
            .requestQueueSize(MAX_COMMANDS_IN_FLIGHT)
            .timeoutOptions(TimeoutOptions.enabled(commandTimeout))
            .socketOptions(SocketOptions.builder().connectTimeout(CONNECT_TIMEOUT).build())
            .sslOptions(tls)
            .build();
    this.driver = new Driver(options);
    this.newestDriver = new AtomicReference<>(driver);
    this.ownsThreads = true;
  }

  private RedisLink(RedisLink first) {
    this.address = first.address;
    this.overdue = first.overdue;
    this.options = first.options;
    this.newestDriver = first.newestDriver;
    this.driver = requireNonNull(newestDriver.get());
    this.ownsThreads = false;
  }

  /** A connection of its own to the same Redis, on this link's threads. Close it before this. */
  public RedisLink another() {
    return new RedisLink(this);
  }

  public RedisAddress address() {
    return address;
  }

  /**
   * Blocks until connected to the primary, or throws. It is cheap to call often, and that is how a
   * link learns that its primary has been replaced while it still answers.
   *
   * @return whether the connection is a new one
   */
  public synchronized boolean connect() {
    if (driver.isBroken() && !closed) {
      disconnect();
      deployment = null; // Its own way to close would wait for the thread that has gone.
      driver = replace(driver);
    }
    Deployment known = deployment;
    if (known == null) {
      known = new Discovery(driver.client, CONNECT_TIMEOUT).discover(address);
      deployment = known;
    }
    if (connection != null && !known.hasMoved()) {
      return false;
    }
    disconnect();
    connection = known.connect();
    ioThread = driver.newestIoThread();
    return true;
  }

  private Driver replace(Driver broken) {
    synchronized (newestDriver) {
      if (broken.equals(newestDriver.get())) {
        newestDriver.set(new Driver(options));
        // It waits some seconds for the thread that has gone.
        Thread closer = new Thread(broken::shutdown, "tidemark-redis-closer");
        closer.setDaemon(true);
        closer.start();
      }
      return requireNonNull(newestDriver.get());
    }
  }

  public synchronized void disconnect() {
    Deployment.Connection old = connection;
    connection = null;
    if (old != null && !driver.isBroken()) {
      var unused = old.closer().get(); // Without waiting, since its thread may be ending.
    }
  }

  /**
   * A command that is unanswered for this long has been lost to an {@code Error}, timeout and all.
   */
  public Duration overdue() {
    return overdue;
  }

  /** Like {@link Replies#await}, but it gives up on a reply that is {@link #overdue}. */
  public <T> T await(Future<T> reply) {
    return Replies.await(reply, overdue);
  }

  /** Whether an I/O thread has ended, so that a caller who is connecting may wait for ever. */
  public boolean isBroken() {
    return requireNonNull(newestDriver.get()).isBroken();
  }

  public boolean isConnected() {
    return connection != null;
  }

  /** Meaningful once connected. */
  public boolean isCluster() {
    return deployment instanceof Cluster;
  }

  /** A name for the primary that holds {@code key}. */
  public String nodeOf(byte[] key) {
    return deployment instanceof Cluster cluster ? cluster.nodeOf(key) : "primary";
  }

  public RedisClusterAsyncCommands<byte[], byte[]> commands() {
    return connected(connection).commands();
  }

  /**
   * Runs {@code sender} on an I/O thread: as a rule the one that writes our commands, so that they
   * need no further hand-over. On that thread, or without one, it runs at once.
   */
  public void onIoThread(Runnable sender) {
    EventLoop thread = ioThread;
    if (thread == null || thread.inEventLoop()) {
      sender.run();
      return;
    }
    try {
      thread.execute(sender);
    } catch (RejectedExecutionException closed) {
      sender.run();
    }
  }

  /** Commands for each primary alone, as SCAN needs. */
  public List<RedisClusterAsyncCommands<byte[], byte[]>> primaries() {
    return connected(connection).primaries().get();
  }

  /**
   * Starts listening on a connection of its own. {@code listener} gets each channel and message, on
   * an I/O thread.
   */
  public Subscription subscribe(List<byte[]> channels, BiConsumer<byte[], byte[]> listener) {
    return new Subscription(connected(deployment).connectPubSub(), channels, listener);
  }

  private <T> T connected(@Nullable T part) {
    if (part == null) {
      throw new RedisConnectionException("not connected to Redis at " + address);
    }
    return part;
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
    Deployment known = deployment;
    if (known != null && !driver.isBroken()) {
      known.close();
    }
    if (ownsThreads) {
      requireNonNull(newestDriver.get()).shutdown();
    }
  }
}
