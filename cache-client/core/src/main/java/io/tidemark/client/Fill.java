package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.CacheObserver.Incident;
import io.tidemark.client.CacheObserver.Result;
import io.tidemark.client.Copies.Loaded;
import io.tidemark.client.Outcome.Kind;
import io.tidemark.client.Shield.Attempt;
import io.tidemark.client.store.Cell;
import io.tidemark.client.store.Leases;
import io.tidemark.client.store.SharedStore.Write;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.Replies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Leads a set of flights to their end: L2, then a turn to load, the leases, the loader and the
 * store. Keys that another instance is loading wait for it, and then go round again.
 *
 * <p>Its steps run one after another on its executor, never on an I/O thread.
 */
final class Fill<K, V> {
  enum Route {
    USUAL,
    /** It waits for no other load: it takes no lease, and others do not find its flights. */
    DIRECT,
    /** A refresh that its reader does not wait for. */
    BACKGROUND
  }

  private static final CompletableFuture<Void> DONE = CompletableFuture.allOf();

  /** Completes when the values are in Redis too, which is after their flights have landed. */
  final CompletableFuture<@Nullable Void> finished = new CompletableFuture<>();

  final Reader<K, V> reader;
  private final CacheState<K, V> cache;
  private final Instance instance;

  private final Route route;
  private final long madeAt;

  /** Whether the turn or the lease that this fill would wait for may be waiting for its caller. */
  private final boolean circular;

  private final LeaseWait leaseWait;
  private final List<Flight<K, V>> flights = new ArrayList<>();

  /** Completes when a loader is waiting for this fill. */
  private final CompletableFuture<@Nullable Void> needed = new CompletableFuture<>();

  private volatile Leases.@Nullable Lease lease;
  private volatile Permits.@Nullable Permit permit;
  private volatile boolean started;
  private volatile boolean loading;
  private volatile boolean loaderCalled;

  Fill(CacheState<K, V> cache, Reader<K, V> reader, Route route) {
    this.cache = cache;
    this.instance = cache.instance;
    this.reader = reader;
    this.route = route;
    this.madeAt = instance.now();
    this.circular =
        route == Route.DIRECT
            ? reader.context().load() != null
            : !reader.context().mayWaitFor(cache, true);
    this.leaseWait = new LeaseWait(cache, circular || !reader.options().patient());
  }

  boolean isInTransaction() {
    return reader.context().transaction() != null;
  }

  WaitGraph.Node node() {
    return reader.node();
  }

  /** How long ago it was made. */
  long age() {
    return instance.now() - madeAt;
  }

  void add(Flight<K, V> flight) {
    flights.add(flight);
  }

  /** The loader that waits holds a turn, and perhaps the very one that this fill is queued for. */
  void hurry() {
    leaseWait.shorten();
    needed.complete(null);
  }

  /**
   * Ends this fill if it is a refresh that may be queued behind any number of others, or behind the
   * very loader that now needs its value. Returns whether it did.
   */
  boolean giveWay() {
    boolean queued = route == Route.BACKGROUND && started && !loaderCalled;
    if (queued) {
      end(null);
    }
    return queued;
  }

  /** Sets off, once every flight has been added. */
  void start() {
    started = true;
    List<Flight<K, V>> open = Lists.filter(flights, flight -> !flight.outcome.isDone());
    if (open.isEmpty()) {
      end(null);
      return;
    }
    var unused = begin(open).whenComplete((done, failure) -> end(failure));
  }

  private CompletableFuture<Void> begin(List<Flight<K, V>> open) {
    if (expectsToLoad(open)) {
      // Only on a free turn, since a value that Redis has must not queue for one.
      permit = cache.shield.tryAdmit();
      if (permit != null) {
        return acquire(cells(open))
            .thenComposeAsync(
                done -> open.get(0).cell.isStorable() ? proceed(open) : lookAfterAll(open),
                reader.executor());
      }
    }
    return look(open);
  }

  /** A full Redis refuses leases, and still answers reads. */
  private CompletableFuture<Void> lookAfterAll(List<Flight<K, V>> open) {
    cache.coldSpell.end();
    releasePermit();
    return look(open);
  }

  private CompletableFuture<Void> look(List<Flight<K, V>> open) {
    return (reader.context().isDirty() ? DONE : instance.store.fetch(cells(open)))
        .thenComposeAsync(done -> attempt(unanswered(open)), reader.executor());
  }

  private boolean expectsToLoad(List<Flight<K, V>> open) {
    return cache.coldSpell.isOn()
        && open.size() == 1
        && route == Route.USUAL
        && reader.loader() != null
        && needsTurn();
  }

  /**
   * A nested load runs on its outer load's turn. A transaction has its connection already, which
   * those who have the turns may be waiting for.
   */
  private boolean needsTurn() {
    return !circular && !reader.context().holdsConnection();
  }

  /** Lands every flight that is left, and lets go of everything. Any thread may call it. */
  void end(@Nullable Throwable failure) {
    Throwable cause = failure == null ? null : Replies.cause(failure);
    for (Flight<K, V> flight : flights) {
      if (!flight.outcome.isDone()) {
        flight.land(
            cause == null
                ? Outcome.givenUp()
                :
                // A refusal by the leader's own executor says nothing about the key.
                failed(cause, cause instanceof RejectedExecutionException));
      }
    }
    if (!loading) {
      releasePermit();
    }
    Leases.Lease taken = lease;
    if (taken != null) {
      var unused = taken.close();
    }
    finished.complete(null);
  }

  private CompletableFuture<Void> attempt(List<Flight<K, V>> open) {
    if (open.isEmpty() || reader.loader() == null || finished.isDone()) {
      return DONE;
    }
    instance.checkOpen();
    if (!needsTurn()) {
      return claim(open);
    }
    boolean optional = Lists.filter(open, flight -> flight.refreshes == null).isEmpty();
    Permits.Permit turn = optional ? cache.shield.tryAdmit() : cache.shield.admit();
    if (turn == null) {
      return DONE;
    }
    permit = turn;
    if (turn.granted.isDone()) {
      return turn.granted.thenCompose(granted -> claim(open));
    }
    var unused = needed.thenRun(() -> turn.granted.complete(null));
    Long patience = cache.leftBehind.patienceOf(reader.thread(), instance.now());
    if (patience != null) {
      // Its own loads hold turns, and may be waiting for it.
      instance.timers.within(turn.granted, patience, () -> turn.granted.complete(null));
    }
    return turn.granted.thenComposeAsync(granted -> claim(open), reader.executor());
  }

  private CompletableFuture<Void> claim(List<Flight<K, V>> open) {
    List<Cell> cells = Lists.filter(cells(open), Cell::isStorable);
    if (cells.isEmpty() || route == Route.DIRECT) {
      return proceed(open);
    }
    return acquire(cells).thenComposeAsync(done -> proceed(open), reader.executor());
  }

  private CompletableFuture<Void> acquire(List<Cell> cells) {
    return lease()
        .acquire(cells)
        .thenCompose(
            done -> {
              List<Cell> changed = Lists.filter(cells, Cell::hasChanged);
              return changed.isEmpty() ? DONE : instance.store.fetch(changed);
            });
  }

  private CompletableFuture<Void> proceed(List<Flight<K, V>> open) {
    boolean waitedEnough = leaseWait.isOver();
    List<Flight<K, V>> ours = new ArrayList<>();
    List<Flight<K, V>> theirs = new ArrayList<>();
    for (Flight<K, V> flight : unanswered(open)) {
      if (!flight.cell.isLeasedElsewhere() || waitedEnough) {
        ours.add(flight);
      } else if (flight.refreshes != null) {
        flight.land(Outcome.givenUp());
      } else {
        theirs.add(flight);
      }
    }
    if (lease != null && ours.size() + theirs.size() < open.size()) {
      var unused = lease().release(ids(open.stream().filter(f -> f.outcome.isDone()).toList()));
    }
    CompletableFuture<Void> loaded = ours.isEmpty() ? DONE : load(ours);
    return loaded.thenCompose(
        done -> {
          releasePermit();
          return theirs.isEmpty() ? DONE : awaitHolders(theirs);
        });
  }

  private CompletableFuture<Void> awaitHolders(List<Flight<K, V>> theirs) {
    return leaseWait
        .next(lease(), cells(theirs))
        .thenComposeAsync(woken -> attempt(theirs), reader.executor());
  }

  /** Lands the flights for which Redis has a value, and returns the rest. */
  private List<Flight<K, V>> unanswered(List<Flight<K, V>> open) {
    long now = instance.now();
    return Lists.filter(open, flight -> !flight.landFromL2(now));
  }

  private CompletableFuture<Void> load(List<Flight<K, V>> ours) {
    cache.coldSpell.missed();
    Set<K> keys = new LinkedHashSet<>();
    Long replacing = null;
    for (Flight<K, V> flight : ours) {
      keys.add(flight.key);

      if (flight.refreshes != null) {
        long expiry = flight.refreshes.expiresAt;
        replacing = replacing == null || expiry - replacing > 0 ? expiry : replacing;
        cache.observer.incident(Incident.REFRESH);
      }
    }
    Snapshot snapshot = instance.snapshot(reader.context());
    // Checked after the snapshot, which is what waiters will judge the load's value by.
    Copy<V> rejected = ours.size() == 1 ? ours.get(0).rejected : null;
    boolean stillValid =
        rejected != null
            && !reader.context().hasChanged(rejected)
            && cache.serves(rejected, instance.now(), 0);
    Set<K> asked = Collections.unmodifiableSet(keys);
    RunningLoad<K> load =
        new RunningLoad<>(
            new RunningLoad.Call<>(cache, asked, snapshot, reader.context(), node(), replacing));
    load.refuseCycle();
    load.rejected = stillValid ? rejected : null;
    ours.forEach(flight -> flight.load = load);

    CompletableFuture<Attempt<Map<K, ? extends V>>> result = new CompletableFuture<>();
    // Not on the executor: after a timeout, its thread may still be inside the loader.
    var unused = result.thenAccept(attempt -> failIfFailed(ours, attempt));
    long calledAt = instance.now();
    loaderCalled = true;
    loading = true;
    Context outside = instance.enter(load.context());
    try {
      cache.shield.call(asked, () -> requireNonNull(reader.loader()).load(asked, load), result);
    } finally {
      instance.enter(outside);
      loading = false;
      var unusedRelease = result.thenRun(this::releasePermit);
    }
    if (!result.isDone() && reader.thread() != null) {
      cache.leftBehind.add(reader.thread(), calledAt, result);
    }
    // A blocking loader's value does not go to the back of the executor's queue.
    Executor next = result.isDone() ? Runnable::run : reader.executor();
    return result.thenComposeAsync(
        attempt -> {
          boolean dirty = load.end();
          if (attempt.failure() != null) {
            failIfFailed(ours, attempt); // This step may have got here first.
            return DONE;
          }
          Map<K, ? extends V> values =
              requireNonNull(attempt.value(), "the loader returned no map");
          return land(ours, values, load, dirty, instance.now() - calledAt);
        },
        next);
  }

  private void failIfFailed(List<Flight<K, V>> ours, Attempt<?> attempt) {
    Throwable failure = attempt.failure();
    if (failure != null) {
      Outcome<V> outcome = failed(failure, attempt.interrupted() || reader.context().isDirty());
      ours.forEach(flight -> flight.land(outcome));
      end(null);
    }
  }

  /** Any other exception may be about its caller: an expired token, say. */
  private Outcome<V> failed(Throwable failure, boolean isVoid) {
    Kind kind = cache.shield.isSourceFailure(failure) ? Kind.SHARED : Kind.PRIVATE;
    return Outcome.failed(failure, isVoid ? Kind.VOID : kind);
  }

  private CompletableFuture<Void> land(
      List<Flight<K, V>> ours,
      Map<K, ? extends V> values,
      RunningLoad<K> load,
      boolean dirty,
      long loadNanos) {
    List<Write> writes = new ArrayList<>();
    List<Outcome<V>> outcomes = new ArrayList<>();
    long now = instance.now();
    for (Flight<K, V> flight : ours) {
      Lineage lineage = load.lineageOf(flight.key);
      V value = values.get(flight.key);
      boolean withheld = dirty || (lineage.isSkipped() && !lineage.isAbsent());
      Frozen<V> frozen = withheld ? Frozen.unshareable(value) : cache.copies.freeze(value);
      Loaded<V> loaded = cache.copies.fromLoad(flight.cell.key(), frozen, lineage, loadNanos, now);
      if (frozen.isShareable() && !lineage.isSkipped()) {
        cache.keep(flight.localKey, loaded, writes);
      }
      Kind kind = frozen.isShareable() ? Kind.SHARED : Kind.PRIVATE;
      // If it was invalidated while it loaded, it suits only those who came before the load.
      long goodAt = load.call().snapshot().takenAt();
      outcomes.add(
          new Outcome<>(loaded.copy(), value, null, Result.LOAD, goodAt, dirty ? Kind.VOID : kind));
    }
    // Other instances wait for the store, so it goes out before this one's callers are woken.
    CompletableFuture<Void> stored = cache.store(writes, lease());
    for (int i = 0; i < ours.size(); i++) {
      ours.get(i).land(outcomes.get(i));
    }
    return stored.thenCompose(done -> lease().release(ids(ours)));
  }

  private Leases.Lease lease() {
    Leases.Lease taken = lease;
    if (taken == null) {
      taken = instance.leases.newLease();
      lease = taken;
    }
    return taken;
  }

  private void releasePermit() {
    Permits.Permit turn = permit;
    if (turn != null) {
      turn.release();
    }
  }

  private List<Cell> cells(List<Flight<K, V>> some) {
    return Lists.map(some, flight -> flight.cell);
  }

  private List<TargetId> ids(List<Flight<K, V>> some) {
    return Lists.map(some, flight -> flight.cell.key());
  }
}
