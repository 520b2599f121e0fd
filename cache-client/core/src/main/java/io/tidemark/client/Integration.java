package io.tidemark.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import io.tidemark.client.log.AppliedLog;
import io.tidemark.protocol.TargetId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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

    /** Its time on the log's clock, which means the same in every instance of the region. */
    public long stamp() {
      return snapshot.taken().stamp();
    }

    public Moment earlier(Moment other) {
      return snapshot.takenAt() - other.snapshot.takenAt() <= 0 ? this : other;
    }
  }

  private final Tidemark tidemark;
  private final Instance instance;

  public Integration(Tidemark tidemark) {
    this.tidemark = tidemark;
    this.instance = tidemark.instance();
  }

  /** Where asynchronous reads complete, with the MDC and accessors that this thread has now. */
  public Executor executor() {
    return CallerContext.carriedTo(instance.executor);
  }

  /**
   * Runs tasks on the thread that submits them, with the MDC and accessors that this one has now.
   */
  public static Executor withCallerContext() {
    return CallerContext.carriedTo(Runnable::run);
  }

  /** Like {@link TaggedCache#get}. */
  public <K, V> @Nullable V get(
      TaggedCache<K, V> cache,
      K key,
      Loader<K, V, RuntimeException> loader,
      ReadOptions<V> options) {
    return ((TwoLevelCache<K, V>) cache).get(key, loader, options);
  }

  /**
   * Like {@link TaggedCache#getAsync}. If this thread {@code mayBlock}, it looks in Redis, waits
   * for any other caller's load, and calls the loader.
   */
  public <K, V> CompletableFuture<@Nullable V> getAsync(
      TaggedCache<K, V> cache,
      K key,
      AsyncLoader<K, V> loader,
      ReadOptions<V> options,
      boolean mayBlock) {
    return ((TwoLevelCache<K, V>) cache).getAsync(key, loader, options, mayBlock);
  }

  /** Now, or the start of the transaction scope that this thread is in. */
  public Moment now() {
    return new Moment(instance.snapshot(instance.context()));
  }

  /** Changes whenever this instance learns of an invalidation. */
  public long logVersion() {
    return instance.applied.version();
  }

  /** Whether anything but this key may have been invalidated after {@code stamp}. */
  public boolean isAnythingElseInvalidated(Target.Key key, long stamp) {
    return stamp
        < Math.max(instance.applied.horizon(), instance.applied.activity().lastBesides(key));
  }

  /**
   * Whether a tag, or an entry of another of this instance's caches, may have been invalidated
   * after {@code stamp}.
   */
  public boolean isAnythingOutsideInvalidated(String cache, long stamp) {
    return stamp
        < Math.max(instance.applied.horizon(), instance.applied.activity().lastOutside(cache));
  }

  public boolean isSourceFailure(TaggedCache<?, ?> cache, Throwable failure) {
    return stateOf(cache).shield.isSourceFailure(failure);
  }

  /** Like {@link Tidemark#openTransactionScope}, for a transaction that began earlier. */
  public TransactionScope openTransactionScope(Moment began) {
    return tidemark.openTransactionScope(began.snapshot);
  }

  /**
   * The scope that this thread has just opened has a database connection, so needs no turn to load.
   */
  public void markConnected() {
    requireNonNull(instance.context().transaction()).holdsConnection = true;
  }

  /** Reads in the scope that this thread has just opened do not take values with such targets. */
  public void markChanged(Predicate<Target> changed) {
    requireNonNull(instance.context().transaction()).changed = id -> changed.test(id.target());
  }

  /** About how many entries L1 holds. */
  public long localSize(TaggedCache<?, ?> cache) {
    return stateOf(cache).local.estimatedSize();
  }

  /**
   * Keeps a load's value out of the cache and, unless it is absent, from those who waited for it.
   * Unlike a TTL of zero, outer loads do not inherit it.
   */
  public void skipCaching(Load load) {
    running(load).change(Lineage::skip);
  }

  /** The load's value stands for null, and is cached for as long as that would be. */
  public void markAbsent(Load load) {
    running(load).change(Lineage::setAbsent);
  }

  /** Invalidating {@code target} invalidates the load's value. */
  public void dependOn(Load load, Target target) {
    running(load).dependOn(List.of(TargetId.of(target)));
  }

  /** The load's value has the tags, parts and TTL that {@code earlier} has collected. */
  public void continueFrom(Load load, Load earlier) {
    Lineage collected = running(earlier).lineageSoFar();
    running(load).change(lineage -> lineage.inherit(collected));
  }

  /** Whether the load has named a tag or read a cached value. */
  public boolean hasDependencies(Load load) {
    return !running(load).lineageSoFar().targets().isEmpty();
  }

  /**
   * The valid value that the load replaces because its reader did not accept it, if there is one.
   */
  public @Nullable Object rejectedBy(Load load) {
    Copy<?> rejected = running(load).rejected;
    return rejected == null ? null : rejected.value();
  }

  /**
   * The load returns {@linkplain #rejectedBy that value} after all, with its age and its expiry.
   */
  public void keepRejected(Load load) {
    Copy<?> rejected = requireNonNull(running(load).rejected);
    running(load).change(lineage -> lineage.continueFrom(rejected));
  }

  /** The load, for a task that may outlive it. It does nothing once the load has ended. */
  public Load heir(Load load) {
    return running(load).heir();
  }

  public boolean hasEnded(Load load) {
    return running(load).hasEnded();
  }

  /** Collects the tags and parts of a value that is being written, for {@link #prepare}. */
  public <K> Load beginWrite(TaggedCache<K, ?> cache, Moment began) {
    Context caller = instance.context();
    WaitGraph.Node node =
        caller.load() == null ? new WaitGraph.Node() : caller.load().call().node();
    Load write =
        new RunningLoad<>(
            new RunningLoad.Call<>(
                stateOf(cache), Set.<K>of(), began.snapshot, caller, node, null));
    write.fromPrimary();
    return write;
  }

  /** The same write, for a value that does not end with the cached values that its writer read. */
  public Load withoutParts(Load write) {
    return running(write).withLineage(running(write).lineageSoFar().withoutParts(instance.now()));
  }

  /** The writer's method has returned. */
  public void endWrite(Load write) {
    running(write).end();
  }

  /**
   * {@code write} comes from {@link #beginWrite}, and can serve several keys and caches.
   *
   * @param absent whether the value stands for null
   * @param aliases further targets that invalidate the value, and that its own event names
   */
  public <K, V> PendingPut<K, V> prepare(
      TaggedCache<K, V> cache, K key, V value, boolean absent, List<Target> aliases, Load write) {
    Lineage lineage = running(write).lineageSoFar();
    lineage.add(Lists.map(aliases, TargetId::of));
    if (absent) {
      lineage.setAbsent();
    }
    List<Target> own = new ArrayList<>(aliases);
    own.add(stateOf(cache).target(key));
    own.add(new Target.Cache(cache.name()));
    return new PendingPut<>(stateOf(cache), key, value, lineage, own);
  }

  /**
   * Publishes a committed change, and goes on to cache each value that no other write has raced.
   *
   * @param event names the key of every put. If it names their cache too, they came after that.
   * @param timeout how long Kafka may take, after which the result fails and the publisher goes on
   * @return completes once Kafka has the event and, unless the log is late, this instance has had
   *     it back, and has cached the values. Do not run an application's code on its thread.
   */
  public CompletableFuture<?> publish(
      Invalidation event, Collection<? extends PendingPut<?, ?>> puts, Duration timeout) {
    instance.requirePublisher();
    CompletableFuture<Boolean> back = new CompletableFuture<>();
    List<CompletableFuture<?>> stores = new ArrayList<>();
    if (!puts.isEmpty()) {
      Set<Target> named = Set.copyOf(event.targets());
      boolean committed = instance.context().transaction() == null;
      CompletableFuture<Boolean> proof =
          back.thenComposeAsync(
              arrived -> arrived && committed ? whenVouched() : completedFuture(false),
              instance.executor);
      puts.forEach(put -> stores.add(put.storeAfter(named, proof)));
    }
    try {
      Instance.Published published = instance.invalidate(event);
      return published
          .receipt()
          .orTimeout(timeout.toNanos(), NANOSECONDS)
          .thenCompose(receipt -> whenBack(published))
          .whenComplete((arrived, failure) -> back.complete(failure == null && arrived))
          .thenCompose(
              arrived -> CompletableFuture.allOf(stores.toArray(CompletableFuture[]::new)));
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

  private static RunningLoad<?> running(Load load) {
    return (RunningLoad<?>) load;
  }

  private static <K, V> CacheState<K, V> stateOf(TaggedCache<K, V> cache) {
    return ((TwoLevelCache<K, V>) cache).state();
  }
}
