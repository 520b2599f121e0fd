package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.CacheObserver.Incident;
import io.tidemark.client.CacheObserver.Result;
import io.tidemark.client.Copies.Loaded;
import io.tidemark.client.Flight.Outcome;
import io.tidemark.client.Shield.Attempt;
import io.tidemark.client.log.LogSync;
import io.tidemark.client.store.Cell;
import io.tidemark.client.store.Leases;
import io.tidemark.client.store.SharedStore.Write;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.Replies;
import java.time.Duration;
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
  /**
   * A loader that waits for another instance may be what that instance waits for, and neither can
   * tell. So it waits only this long.
   */
  private static final Duration NESTED_LEASE_WAIT = Duration.ofSeconds(2);

  /** Holders that leave no value, as with one too large for Redis, are not queued behind. */
  private static final int MAX_HANDOVERS = 2;

  private static final CompletableFuture<Void> DONE = CompletableFuture.allOf();

  final WaitGraph.Node node = new WaitGraph.Node();

  /** Completes when the values are in Redis too, which is after their flights have landed. */
  final CompletableFuture<@Nullable Void> finished = new CompletableFuture<>();

  private final CacheState<K, V> cache;
  private final Instance instance;
  private final @Nullable AsyncBulkLoader<K, V> loader;
  private final Context caller;
  private final Executor executor;
  private final List<Flight<K, V>> flights = new ArrayList<>();

  /** Completes when a loader is waiting for this fill. */
  private final CompletableFuture<@Nullable Void> needed = new CompletableFuture<>();

  private volatile Leases.@Nullable Lease lease;
  private volatile Permits.@Nullable Permit permit;
  private volatile boolean loading;
  private @Nullable Long waitingSince;
  private int handovers;

  Fill(
      CacheState<K, V> cache,
      @Nullable AsyncBulkLoader<K, V> loader,
      Context caller,
      Executor executor) {
    this.cache = cache;
    this.instance = cache.instance;
    this.loader = loader;
    this.caller = caller;
    this.executor = executor;
  }

  void add(Flight<K, V> flight) {
    flights.add(flight);
  }

  /** The loader that waits holds a turn, and perhaps the very one that this fill is queued for. */
  void hurry() {
    needed.complete(null);
  }

  /**
   * Sets off, once every flight has been added.
   *
   * @param alone true to go straight to the loader, without L2 or leases
   */
  void start(boolean alone) {
    List<Flight<K, V>> open = unanswered(flights);
    if (open.isEmpty()) {
      end(null);
      return;
    }
    CompletableFuture<Void> fetched = alone ? DONE : instance.store.fetch(cells(open));
    var unused =
        fetched
            .thenComposeAsync(done -> attempt(unanswered(open)), executor)
            .whenComplete((done, failure) -> end(failure));
  }

  /** Lands every flight that is left, and lets go of everything. Any thread may call it. */
  void end(@Nullable Throwable failure) {
    Throwable cause = failure == null ? null : Replies.cause(failure);
    // A refusal by the leader's own executor says nothing about the key.
    boolean shared = !(cause instanceof RejectedExecutionException);
    for (Flight<K, V> flight : flights) {
      flight.land(cause == null ? Outcome.givenUp() : Outcome.failed(cause, shared));
    }
    node.finish();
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
    if (open.isEmpty() || loader == null || finished.isDone()) {
      return DONE;
    }
    if (caller.load() != null) {
      return claim(open); // Nested loads run on the turn of the outermost.
    }
    boolean optional = open.stream().allMatch(flight -> flight.refreshes != null);
    Permits.Permit turn = optional ? cache.shield.tryAdmit() : cache.shield.admit();
    if (turn == null) {
      return DONE;
    }
    permit = turn;
    if (turn.granted.isDone()) {
      return turn.granted.thenCompose(granted -> claim(open));
    }
    var unused = needed.thenRun(() -> turn.granted.complete(null));
    return turn.granted.thenComposeAsync(granted -> claim(open), executor);
  }

  private CompletableFuture<Void> claim(List<Flight<K, V>> open) {
    List<Cell> cells = cells(open).stream().filter(Cell::isStorable).toList();
    if (cells.isEmpty()) {
      return proceed(open);
    }
    return lease().acquire(cells).thenComposeAsync(done -> proceed(open), executor);
  }

  private CompletableFuture<Void> proceed(List<Flight<K, V>> open) {
    long patience = patience();
    List<Flight<K, V>> ours = new ArrayList<>();
    List<Flight<K, V>> theirs = new ArrayList<>();
    for (Flight<K, V> flight : unanswered(open)) {
      if (!flight.cell.isLeasedElsewhere() || patience <= 0) {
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
    if (waitingSince == null) {
      waitingSince = instance.now();
      cache.observer.incident(Incident.LEASE_WAIT);
    }
    return lease()
        .whenGivenUp(cells(theirs), Math.min(patience(), NESTED_LEASE_WAIT.toNanos()))
        .thenComposeAsync(
            givenUp -> {
              handovers += givenUp ? 1 : 0;
              return attempt(theirs);
            },
            executor);
  }

  /** How much longer another instance's lease is worth waiting for, in nanoseconds. */
  private long patience() {
    long limit = cache.settings.loadTimeout().toNanos();
    if (caller.load() != null || needed.isDone()) {
      limit = Math.min(limit, NESTED_LEASE_WAIT.toNanos());
    }
    long waited = waitingSince == null ? 0 : instance.now() - waitingSince;
    return handovers >= MAX_HANDOVERS ? 0 : limit - waited;
  }

  /** Lands the flights for which Redis has a value, and returns the rest. */
  private List<Flight<K, V>> unanswered(List<Flight<K, V>> open) {
    List<Flight<K, V>> left = new ArrayList<>();
    for (Flight<K, V> flight : open) {
      if (!flight.outcome.isDone() && !answer(flight)) {
        left.add(flight);
      }
    }
    return left;
  }

  private boolean answer(Flight<K, V> flight) {
    Cell.Found found = flight.cell.take();
    LogSync.Region region = instance.sync.region();
    if (found == null || region == null) {
      return false;
    }
    long now = instance.now();
    Copy<V> copy = cache.copies.fromEntry(flight.cell.key(), found, region.clock(), now);
    // Judged now, not when it was asked for: an invalidation may have overtaken the reply.
    if (copy == null || !cache.serves(copy, now, cache.settings.staleNanos())) {
      return false;
    }
    boolean enough =
        flight.refreshes != null
            ? copy.outlasts(flight.refreshes.expiresAt) && !copy.isExpired(now)
            : !copy.isExpired(now - cache.settings.staleWhileRevalidate().toNanos());
    if (!enough) {
      flight.stale = copy;
      return false;
    }
    cache.local.put(flight.key, copy);
    flight.land(new Outcome<>(copy, null, Result.L2, now, true));
    return true;
  }

  private CompletableFuture<Void> load(List<Flight<K, V>> ours) {
    Set<K> keys = new LinkedHashSet<>();
    Long replacing = null;
    for (Flight<K, V> flight : ours) {
      keys.add(flight.key);
      if (flight.refreshes != null) {
        replacing = flight.refreshes.expiresAt;
        cache.observer.incident(Incident.REFRESH);
      }
    }
    Snapshot snapshot = instance.snapshot(caller);
    Set<K> asked = Collections.unmodifiableSet(keys);
    RunningLoad<K> load =
        new RunningLoad<>(new RunningLoad.Call<>(cache, asked, snapshot, caller, node, replacing));
    load.refuseCycle();

    CompletableFuture<Attempt<Map<K, ? extends V>>> result = new CompletableFuture<>();
    // Not on the executor: after a timeout, its thread may still be inside the loader.
    var unused = result.thenAccept(attempt -> failIfFailed(ours, attempt));
    long started = instance.now();
    loading = true;
    Context outside = instance.enter(load.context());
    try {
      cache.shield.call(() -> requireNonNull(loader).load(asked, load), result);
    } finally {
      instance.enter(outside);
      loading = false;
      var unusedRelease = result.thenRun(this::releasePermit);
    }
    return result.thenComposeAsync(
        attempt -> {
          boolean dirty = load.end();
          if (attempt.failure() != null) {
            return DONE;
          }
          Map<K, ? extends V> values =
              requireNonNull(attempt.value(), "the loader returned no map");
          return land(ours, values, load, dirty, instance.now() - started);
        },
        executor);
  }

  private void failIfFailed(List<Flight<K, V>> ours, Attempt<?> attempt) {
    Throwable failure = attempt.failure();
    if (failure != null) {
      boolean shared = !attempt.interrupted() && !caller.isDirty();
      ours.forEach(flight -> flight.land(Outcome.failed(failure, shared)));
      end(null);
    }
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
      Loaded<V> loaded =
          cache.copies.fromLoad(flight.cell.key(), values.get(flight.key), lineage, loadNanos, now);
      boolean shared = !dirty && loaded.shareable();
      if (shared) {
        cache.keep(flight.key, loaded, writes);
      }
      // If it was invalidated while it loaded, it suits only those who came before the load.
      long goodAt = load.call().snapshot().takenAt();
      outcomes.add(new Outcome<>(loaded.copy(), null, Result.LOAD, goodAt, shared));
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
    return some.stream().map(flight -> flight.cell).toList();
  }

  private List<TargetId> ids(List<Flight<K, V>> some) {
    return some.stream().map(flight -> flight.cell.key()).toList();
  }
}
