package io.tidemark.client;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.Publisher;
import io.tidemark.Receipt;
import io.tidemark.client.log.Age;
import io.tidemark.client.log.AppliedLog;
import io.tidemark.client.log.Follower;
import io.tidemark.client.log.LogSync;
import io.tidemark.client.store.Buckets;
import io.tidemark.client.store.Leases;
import io.tidemark.client.store.SharedStore;
import io.tidemark.client.store.Timers;
import io.tidemark.protocol.LogKeys;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.RedisLink;
import io.tidemark.redis.RedisLogReader;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the caches of one {@link Tidemark} share. It owns the connection and every thread. */
final class Instance implements AutoCloseable {
  /** Most receipts arrive by pub/sub within this time, and need no poll. */
  private static final Duration POLL_FOR_RECEIPT_AFTER = Duration.ofMillis(20);

  private static final Duration OWN_EVENT_PATIENCE = Duration.ofMinutes(1);
  private static final Duration RECHECK_INTERVAL = Duration.ofMillis(200);
  private static final Duration TIDY_INTERVAL = Duration.ofSeconds(30);

  final Namespace namespace;
  final Duration redisTimeout;
  final Duration maxStaleness;
  final AppliedLog applied = new AppliedLog();
  final WaitGraph waits = new WaitGraph();
  final Timers timers = new Timers();
  final LogSync sync;
  final Buckets buckets;
  final SharedStore store;
  final Leases leases;
  final Executor executor;

  /** Refreshes may block, so they do not share the threads that complete futures. */
  final ExecutorService refreshers =
      new ElasticPool("tidemark-refresh", 32, new LinkedBlockingQueue<>(10_000));

  private final ElasticPool workers =
      new ElasticPool("tidemark-async", 32, new LinkedBlockingQueue<>(1_000_000));
  private final RedisLink redis;
  private final Follower follower;
  private final Presence presence;
  private final LongSupplier ticker;
  private final @Nullable Publisher publisher;
  private final @Nullable Metrics metrics;
  private final ThreadContext context = new ThreadContext();
  private final Set<CacheState<?, ?>> caches =
      Collections.newSetFromMap(
          Caffeine.newBuilder()
              .weakKeys()
              .executor(Runnable::run)
              .<CacheState<?, ?>, Boolean>build()
              .asMap());
  private final AtomicBoolean tidying = new AtomicBoolean();
  private final AtomicBoolean closed = new AtomicBoolean();

  Instance(InstanceSettings settings) {
    namespace = settings.namespace();
    redisTimeout = settings.redisTimeout();
    maxStaleness = settings.maxStaleness();
    ticker = settings.ticker();
    publisher = settings.publisher();
    executor = settings.executor() != null ? settings.executor() : workers;
    redis = new RedisLink(settings.redis(), settings.tls(), settings.redisTimeout());
    LogKeys keys = new LogKeys(namespace);
    sync = new LogSync(namespace, new RedisLogReader(redis, keys), applied, maxStaleness, ticker);
    buckets = new Buckets(redis, sync, timers);
    store = new SharedStore(redis, buckets, keys);
    leases = new Leases(redis, buckets, timers, keys);
    metrics = settings.metrics();
    presence =
        new Presence(
            settings.name(),
            redis,
            keys,
            caches,
            metrics == null ? hot -> {} : metrics::showHotKeys);
    follower =
        new Follower(
            redis, keys, sync, maxStaleness, leases::landed, () -> presence.update(health()));
    every(StallGuard.INTERVAL, new StallGuard(workers)::check);
  }

  private void every(Duration interval, Runnable task) {
    timers.repeat(
        interval.toNanos(),
        () -> {
          task.run();
          return true;
        });
  }

  void start() {
    if (metrics != null) {
      metrics.bind(this);
    }
    timers.repeat(TIDY_INTERVAL.toNanos(), this::tidy);
    timers.repeat(RECHECK_INTERVAL.toNanos(), () -> !applied.claimRecheck() || tidy());
    every(redis.overdue(), store::rescue);
    every(redis.overdue(), leases::rescue);
    every(redis.overdue(), follower::rescue);
    follower.start();
  }

  long now() {
    return ticker.getAsLong();
  }

  Health health() {
    long now = now();
    return new Health(sync.isBlind(now), sync.staleness(now), buckets.allAnswer(), problem());
  }

  private @Nullable String problem() {
    if (follower.hasStopped()) {
      return "the thread that follows invalidations is not running";
    }
    if (timers.hasStopped()) {
      return "the timer thread is not running";
    }
    return publisher == null ? null : publisher.problem().orElse(null);
  }

  void register(CacheState<?, ?> cache) {
    checkOpen();
    caches.add(cache);
    applied.activity().follow(cache.settings.name(), applied.position());
  }

  CacheObserver observerOf(String cache) {
    return metrics == null ? CacheObserver.NONE : metrics.observerOf(cache);
  }

  Context context() {
    return context.get();
  }

  /** Returns the context that the thread was in. */
  Context enter(Context next) {
    return context.enter(next);
  }

  <T extends @Nullable Object> T within(Context inner, Supplier<T> work) {
    Context outside = enter(inner);
    try {
      return work.get();
    } finally {
      enter(outside);
    }
  }

  /** How old the data is that a loader called now, in this context, will read. */
  Snapshot snapshot(Context caller) {
    Context.Transaction transaction = caller.transaction();
    if (transaction != null) {
      return transaction.snapshot;
    }
    Age taken = new Age(applied.position(), now());
    return new Snapshot(taken, sync.setBack(taken), applied.version());
  }

  /** Completes with whether, in time, reads here came to reflect the event. */
  CompletableFuture<Boolean> whenVisible(Receipt receipt, Duration timeout) {
    return pollingFor(applied.receipts().whenVisible(receipt, now()), timeout);
  }

  private CompletableFuture<Boolean> pollingFor(CompletableFuture<Boolean> done, Duration timeout) {
    if (!done.isDone()) {
      timers.unless(done, POLL_FOR_RECEIPT_AFTER.toNanos(), follower::pollSoon);
    }
    return bounded(done, timeout);
  }

  CompletableFuture<Boolean> bounded(CompletableFuture<Boolean> wait, Duration timeout) {
    if (!wait.isDone()) {
      timers.unless(wait, timeout.toNanos(), () -> wait.complete(false));
    }
    return wait;
  }

  Publisher requirePublisher() {
    checkOpen();
    if (publisher == null) {
      throw new IllegalStateException("to invalidate, give Tidemark.builder() a publisher");
    }
    return publisher;
  }

  /** {@code applied} says whether the log has brought the event back in time. */
  record Published(CompletableFuture<Receipt> receipt, CompletableFuture<Boolean> applied) {}

  Published invalidate(Invalidation invalidation) {
    Publisher kafka = requirePublisher();
    Runnable forget =
        applied.anticipate(invalidation.targets().stream().map(TargetId::of).toList(), now());
    CompletableFuture<Receipt> published = kafka.publish(invalidation);
    CompletableFuture<Boolean> back =
        published
            .thenCompose(
                receipt ->
                    pollingFor(applied.receipts().whenApplied(receipt, now()), OWN_EVENT_PATIENCE))
            .thenApply(
                arrived -> {
                  if (arrived) {
                    forget.run();
                  }
                  return arrived;
                });
    return new Published(published.copy(), back);
  }

  void checkOpen() {
    if (closed.get()) {
      throw new IllegalStateException("this Tidemark is closed");
    }
  }

  private boolean tidy() {
    try {
      refreshers.execute(this::tidyCaches);
    } catch (RejectedExecutionException busy) {
      // It can wait for the next round.
    }
    return !closed.get();
  }

  /** A large L1 can take longer than the interval. */
  private void tidyCaches() {
    if (tidying.compareAndSet(false, true)) {
      try {
        caches.forEach(CacheState::tidy);
      } finally {
        tidying.set(false);
      }
    }
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      follower.close();
      // Bounded by the command timeout.
      CompletableFuture.allOf(leases.releaseAll(), presence.leave(health())).join();
      redis.close();
      timers.close();
      caches.forEach(cache -> cache.local.invalidateAll());
      refreshers.shutdown();
      workers.shutdown();
      if (metrics != null) {
        metrics.close();
      }
    }
  }
}
