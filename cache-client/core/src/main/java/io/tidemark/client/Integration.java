package io.tidemark.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.Invalidation;
import io.tidemark.client.log.AppliedLog;
import io.tidemark.protocol.TargetId;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * What an adapter to a framework needs, where the framework decides when transactions begin and
 * when values are written. Applications have no use for it.
 */
public final class Integration {
  /** A point in time, as a load's stamp records it. */
  public static final class Moment {
    private final Snapshot snapshot;

    private Moment(Snapshot snapshot) {
      this.snapshot = snapshot;
    }
  }

  private final Tidemark tidemark;
  private final Instance instance;

  public Integration(Tidemark tidemark) {
    this.tidemark = tidemark;
    this.instance = tidemark.instance();
  }

  /** The codec that a cache of this type would have. */
  public ValueCodec<Object> codecFor(Type type) {
    return tidemark.codecFor(type);
  }

  /** Where asynchronous reads complete. */
  public Executor executor() {
    return instance.executor;
  }

  /** Now, or the start of the transaction scope that this thread is in. */
  public Moment now() {
    return new Moment(instance.snapshot(instance.context()));
  }

  /** Changes whenever this instance learns of an invalidation. */
  public long logVersion() {
    return instance.applied.version();
  }

  /** Like {@link Tidemark#openTransactionScope}, for a transaction that began earlier. */
  public TransactionScope openTransactionScope(Moment began) {
    return tidemark.openTransactionScope(began.snapshot);
  }

  public Duration absentTtl(TaggedCache<?, ?> cache) {
    return stateOf(cache).settings.absentTtl();
  }

  /**
   * The scope that this thread has just opened has a database connection, so needs no turn to load.
   */
  public void markConnected() {
    requireNonNull(instance.context().transaction()).holdsConnection = true;
  }

  /** About how many entries L1 holds. */
  public long localSize(TaggedCache<?, ?> cache) {
    return stateOf(cache).local.estimatedSize();
  }

  /** Keeps a load's value out of the cache. Unlike a TTL of zero, outer loads do not inherit it. */
  public void skipCaching(Load load) {
    ((RunningLoad<?>) load).skipCaching();
  }

  /** Whether the load has named a tag or read a cached value. */
  public boolean hasDependencies(Load load) {
    return !((RunningLoad<?>) load).lineageSoFar().targets().isEmpty();
  }

  /** Collects the tags and parts of a value that is being written, for {@link #prepare}. */
  public <K> Load beginWrite(TaggedCache<K, ?> cache, Moment began) {
    Context caller = new Context(null, instance.context().transaction());
    Load write =
        new RunningLoad<>(
            new RunningLoad.Call<>(
                stateOf(cache), Set.<K>of(), began.snapshot, caller, new WaitGraph.Node(), null));
    write.fromPrimary();
    return write;
  }

  /** {@code write} comes from {@link #beginWrite}, and can serve several keys and caches. */
  public <K, V> PendingPut<K, V> prepare(TaggedCache<K, V> cache, K key, V value, Load write) {
    return new PendingPut<>(stateOf(cache), key, value, (RunningLoad<?>) write);
  }

  /**
   * Publishes a committed change, and goes on to cache each value that no other write has raced.
   *
   * @param event names the key of every put
   * @param timeout how long Kafka may take, after which the result fails and the publisher goes on
   * @return completes once Kafka has the event and, unless the log is late, this instance has had
   *     it back, so that the next load is cached. Do not run an application's code on its thread.
   */
  public CompletableFuture<?> publish(
      Invalidation event, Collection<? extends PendingPut<?, ?>> puts, Duration timeout) {
    instance.requirePublisher();
    CompletableFuture<Boolean> back = new CompletableFuture<>();
    if (!puts.isEmpty()) {
      boolean committed = instance.context().transaction() == null;
      CompletableFuture<Boolean> proof =
          back.thenComposeAsync(
              arrived -> arrived && committed ? whenVouched() : completedFuture(false),
              instance.executor);
      puts.forEach(put -> put.storeAfter(proof));
    }
    try {
      Instance.Published published = instance.invalidate(event);
      return published
          .receipt()
          .orTimeout(timeout.toNanos(), NANOSECONDS)
          .thenCompose(receipt -> whenBack(published))
          .whenComplete((arrived, failure) -> back.complete(failure == null && arrived));
    } catch (RuntimeException e) {
      back.complete(false);
      throw e;
    }
  }

  /**
   * Has this instance alone obey an event, for values read until now.
   *
   * @return what to run once that is no longer needed
   */
  public Runnable obey(Invalidation event) {
    return instance.applied.anticipate(
        event.targets().stream().map(TargetId::of).toList(), instance.now());
  }

  private CompletableFuture<Boolean> whenBack(Instance.Published published) {
    return instance.sync.isBlind(instance.now()) && !published.applied().isDone()
        ? completedFuture(false)
        : instance.bounded(published.applied().copy(), WriteThrough.PATIENCE);
  }

  private CompletableFuture<Boolean> whenVouched() {
    AppliedLog log = instance.applied;
    return instance.bounded(log.receipts().whenVouched(log.position()), WriteThrough.PATIENCE);
  }

  private static <K, V> CacheState<K, V> stateOf(TaggedCache<K, V> cache) {
    return ((TwoLevelCache<K, V>) cache).state();
  }
}
