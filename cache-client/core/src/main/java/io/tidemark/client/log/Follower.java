package io.tidemark.client.log;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.protocol.FormatException;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.LogKeys;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.Replies;
import io.tidemark.redis.Subscription;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that polls the log, and keeps the connection and the subscription alive. */
public final class Follower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(400);
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final Duration MAX_SILENCE = Duration.ofSeconds(2);
  private static final Duration START_TIMEOUT = Duration.ofSeconds(3);
  private static final Pattern REFUSAL = Pattern.compile("WRONGPASS|NOAUTH|NOPERM|SSLHandshake");

  private final RedisLink redis;
  private final LogKeys keys;
  private final LogSync sync;
  private final Consumer<byte[]> landed;
  private final Runnable afterPoll;
  private final long interval;
  private final Thread thread;
  private final Semaphore wake = new Semaphore(0);
  private final AtomicBoolean gapSeen = new AtomicBoolean();
  private final CompletableFuture<@Nullable Void> started = new CompletableFuture<>();
  private volatile boolean closed;
  private volatile long heardAt;
  private @Nullable Subscription subscription;
  private boolean failing;
  private boolean blind;

  /** {@code landed} gets the messages about leases, which share the log's subscription. */
  public Follower(
      RedisLink redis,
      LogKeys keys,
      LogSync sync,
      Duration maxStaleness,
      Consumer<byte[]> landed,
      Runnable afterPoll) {
    this.afterPoll = afterPoll;
    this.redis = redis;
    this.keys = keys;
    this.sync = sync;
    this.landed = landed;
    this.interval = Math.min(POLL_INTERVAL.toNanos(), maxStaleness.toNanos() / 5);
    this.thread = new Thread(this::run, "tidemark-follower-" + keys.namespace());
    thread.setDaemon(true);
  }

  /**
   * Returns once the log has been read, or Redis has proved to be out of reach.
   *
   * @throws IllegalArgumentException if Redis answered, and the answer is that we are set up
   *     wrongly
   */
  public void start() {
    thread.start();
    try {
      started.get(START_TIMEOUT.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      LOG.debug("Starting without Redis", e);
    } catch (ExecutionException e) {
      String cause = Replies.describe(e);
      if (e.getCause() instanceof IllegalArgumentException || isRefusal(e)) {
        throw new IllegalArgumentException(
            "cannot use Redis at " + redis.address() + ": " + cause, e.getCause());
      }
    }
  }

  private static boolean isRefusal(@Nullable Throwable failure) {
    return failure != null
        && (REFUSAL.matcher(failure.toString()).find() || isRefusal(failure.getCause()));
  }

  public void pollSoon() {
    wake.release();
  }

  /** Ends a wait for an I/O thread that is no longer there. The next round replaces that thread. */
  public void rescue() {
    if (redis.isBroken()) {
      thread.interrupt();
    }
  }

  /** Whether its thread has ended. */
  public boolean hasStopped() {
    return thread.getState() == Thread.State.TERMINATED;
  }

  /** Only {@link #close} ends it. Its handler allocates nothing, since the heap may be full. */
  private void run() {
    Throwable unreported = null;
    while (!closed) {
      try {
        pollAndRest(unreported);
        unreported = null;
      } catch (Throwable failure) {
        unreported = unreported == null ? failure : unreported;
        gapSeen.set(true);
        LockSupport.parkNanos(interval);
      }
    }
  }

  private void pollAndRest(@Nullable Throwable earlier) {
    attempt();
    if (earlier != null) {
      LOG.warn("Following the log again after a failure", earlier);
    }
    reportBlindness();
    afterPoll.run();
    pause();
    try {
      if (wake.tryAcquire(interval - PAUSE.toNanos(), NANOSECONDS)) {
        wake.drainPermits();
      }
    } catch (InterruptedException e) {
      LOG.debug("Interrupted", e);
    }
  }

  private void attempt() {
    try {
      if (redis.connect() || subscription == null) {
        unsubscribe();
        subscribe();
      }
      // The head has moved on and we have heard nothing of it: the socket is open but dead.
      if (sync.poll(gapSeen.getAndSet(false), Follower::pause)
          && System.nanoTime() - heardAt > MAX_SILENCE.toNanos()) {
        unsubscribe();
        subscribe();
      }
      if (failing) {
        LOG.info("Redis at {} answers again", redis.address());
      }
      failing = false;
      started.complete(null);
    } catch (RuntimeException e) {
      redis.disconnect();
      gapSeen.set(true);
      if (!failing && !closed) {
        LOG.warn("Redis at {} is unavailable: {}", redis.address(), Replies.describe(e));
      }
      failing = true;
      started.completeExceptionally(e);
    }
  }

  private void subscribe() {
    byte[] frames = keys.frames(redis.address().database());
    heardAt = System.nanoTime();
    subscription =
        redis.subscribe(
            List.of(frames, keys.landed(redis.address().database())),
            (channel, message) -> {
              if (Arrays.equals(channel, frames)) {
                hear(message);
              } else {
                landed.accept(message);
              }
            });
    // Only at the start is it worth waiting for: until it is ready, polls bring the frames.
    if (!started.isDone()) {
      redis.await(subscription.ready());
    }
  }

  private void unsubscribe() {
    if (subscription != null) {
      subscription.close();
      subscription = null;
    }
  }

  private void hear(byte[] message) {
    heardAt = System.nanoTime();
    try {
      if (!sync.hear(Frame.decode(message))) {
        gapSeen.set(true);
        pollSoon();
      }
    } catch (FormatException e) {
      LOG.debug("Ignored a message that is not a frame", e);
    } catch (Error e) {
      gapSeen.set(true); // The next poll replays the frame.
    }
  }

  private void reportBlindness() {
    if (!closed && sync.isBlind(System.nanoTime()) != blind) {
      blind = !blind;
      if (blind) {
        LOG.warn(
            "Blind in namespace {}: {}, so only values loaded within maxStaleness are served",
            keys.namespace(),
            failing ? "Redis is unavailable" : "no invalidator is vouching for the log");
      } else {
        LOG.info("No longer blind in namespace {}", keys.namespace());
      }
    }
  }

  private static void pause() {
    LockSupport.parkNanos(PAUSE.toNanos());
  }

  /** The subscription ends with the link. */
  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    try {
      thread.join(START_TIMEOUT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
