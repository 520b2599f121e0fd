package io.tidemark.client;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.CacheObserver.Result;
import io.tidemark.client.Flight.Outcome;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.Replies;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One call of any of a cache's read methods: single or bulk, blocking or not.
 *
 * <p>In each round, a key is answered from L1, joins the flight that someone else leads, or starts
 * one. A joined flight's value may have been invalidated before this read began; such keys go
 * another round, whose load starts after they came and so must suit them.
 */
final class Read<K, V> {
  /** One key of this read. */
  private final class Want {
    final K key;
    @Nullable TargetId id;
    @Nullable Copy<V> answer;
    Result source = Result.MISS;
    @Nullable Flight<K, V> flight;
    boolean leads;
    boolean refreshed;
    boolean unshared;

    Want(K key) {
      this.key = key;
    }

    TargetId id() {
      if (id == null) {
        id = TargetId.of(cache.target(key));
      }
      return id;
    }
  }

  /** Completes, always normally, when {@link #values} or {@link #failure} is ready. */
  final CompletableFuture<@Nullable Void> answered = new CompletableFuture<>();

  private final CacheState<K, V> cache;
  private final Instance instance;
  private final @Nullable AsyncBulkLoader<K, V> loader;
  private final Executor executor;
  private final Context context;
  private final long arrived;
  private final List<Want> wants = new ArrayList<>();
  private final List<Fill<K, V>> led = new ArrayList<>(1);
  private @Nullable Throwable failure;

  Read(
      CacheState<K, V> cache,
      Collection<? extends K> keys,
      @Nullable AsyncBulkLoader<K, V> loader,
      Executor executor) {
    this.cache = cache;
    this.instance = cache.instance;
    this.loader = loader;
    this.executor = executor;
    this.context = instance.context();
    this.arrived = instance.now();
    instance.checkOpen();
    if (keys.size() > TaggedCache.MAX_KEYS) {
      throw new IllegalArgumentException(
          keys.size() + " keys in one call; the limit is " + TaggedCache.MAX_KEYS);
    }
    for (K key : keys.size() > 1 ? new LinkedHashSet<K>(keys) : keys) {
      wants.add(new Want(key));
    }
  }

  Context context() {
    return context;
  }

  /** Throws if a key is not valid, before anything has been started. */
  void start() {
    var unused =
        round(wants)
            .whenComplete(
                (done, broken) -> {
                  if (broken != null) {
                    failure = Replies.cause(broken);
                  }
                  answered.complete(null);
                });
  }

  /** Completes when what this read loaded is in Redis. */
  CompletableFuture<Void> stored() {
    return CompletableFuture.allOf(
        led.stream().map(fill -> fill.finished).toArray(CompletableFuture[]::new));
  }

  /** The caller has gone. Whoever waits for its flights takes them over. */
  void abandon() {
    led.forEach(fill -> fill.end(null));
  }

  @Nullable Throwable failure() {
    return failure;
  }

  /** Hands the values over, to the caller and to the load that it may be part of. */
  Map<K, V> values() {
    Map<K, V> values = new LinkedHashMap<>();
    RunningLoad<?> outer = context.load();
    for (Want want : wants) {
      cache.observer.request(want.key, want.source);
      Copy<V> copy = want.answer;
      if (copy != null) {
        if (outer != null) {
          instance.applied.recheck(copy); // Or a stamp from long ago would fail the outer value.
          outer.inherit(copy, want.unshared);
        }
        V value = copy.value();
        if (value != null) {
          values.put(want.key, value);
        }
      }
    }
    return values;
  }

  private CompletableFuture<Void> round(List<Want> open) {
    List<Want> unmet = new ArrayList<>();
    for (Want want : open) {
      if (!answerLocally(want)) {
        want.id();
        unmet.add(want);
      }
    }
    if (unmet.isEmpty()) {
      return CompletableFuture.allOf();
    }
    Launch launch = new Launch();
    List<Want> waiting = unmet.stream().filter(launch::board).toList();
    launch.go();
    return CompletableFuture.allOf(
            waiting.stream().map(want -> flightOf(want).outcome).toArray(CompletableFuture[]::new))
        .thenComposeAsync(
            landed -> {
              List<Want> again = waiting.stream().filter(want -> !settle(want)).toList();
              return round(failure == null ? again : List.of());
            },
            waiting.isEmpty() ? Runnable::run : executor);
  }

  /** Returns false if the key needs a flight: for a value, or to refresh the one that it has. */
  private boolean answerLocally(Want want) {
    long now = instance.now();
    if (want.answer == null && !context.isDirty()) {
      Copy<V> copy = cache.local.getIfPresent(want.key);
      long grace = loader == null ? 0 : cache.settings.staleWhileRevalidate().toNanos();
      if (copy != null && now - copy.keepUntil < 0 && cache.serves(copy, now, grace)) {
        want.answer = copy;
        want.source = copy.isExpired(now) ? Result.STALE : Result.L1;
      }
    }
    if (loader == null && context.isDirty()) {
      return true;
    }
    return want.answer != null && !wantsRefresh(want, want.answer, now);
  }

  private boolean wantsRefresh(Want want, Copy<V> copy, long now) {
    return loader != null && !want.refreshed && (copy.isDue(now) || limitsOuterRefresh(copy));
  }

  /** A value expires with its parts, so refreshing it gains nothing unless they are refreshed. */
  private boolean limitsOuterRefresh(Copy<V> copy) {
    Long replacing = context.load() == null ? null : context.load().call().replacing();
    return replacing != null && !copy.outlasts(replacing);
  }

  /** The flights that one round starts, sorted by how they travel. */
  private final class Launch {
    private @Nullable Fill<K, V> usual;
    private @Nullable Fill<K, V> alone;
    private @Nullable Fill<K, V> background;

    /** Finds {@code want} a flight. Returns whether this read waits for it. */
    boolean board(Want want) {
      Copy<V> current = want.answer;
      if (current != null) {
        return refresh(want, current);
      }
      if (loader == null || context.isDirty()) {
        return lead(want, unlisted(want, loader == null ? usual() : alone()));
      }
      Flight<K, V> ours = new Flight<>(cache, want.key, want.id(), usual(), null);

      Flight<K, V> theirs = cache.flights.putIfAbsent(want.id(), ours);
      if (theirs == null) {
        lookAgain(ours);
        return lead(want, ours);
      }
      RunningLoad<?> outer = context.load();
      if (outer != null) {
        if (!instance.waits.tryWait(outer.call().node(), theirs.leader.node)) {
          // Load it ourselves. If the keys really form a cycle, that load will say so.
          return lead(want, unlisted(want, alone()));
        }
        theirs.leader.hurry();
      }
      theirs.join();
      want.flight = theirs;
      want.leads = false;
      return true;
    }

    /** The flight before this one may have landed since we missed L1. */
    private void lookAgain(Flight<K, V> flight) {
      Copy<V> copy = cache.local.policy().getIfPresentQuietly(flight.key);
      long now = instance.now();
      if (copy != null && now - copy.keepUntil < 0 && cache.serves(copy, now, 0)) {
        flight.land(new Outcome<>(copy, null, Result.L1, now, true));
      } else {
        flight.stale = copy;
      }
    }

    private boolean refresh(Want want, Copy<V> current) {
      want.refreshed = true;
      Executor refresher = limitsOuterRefresh(current) ? null : cache.settings.refreshExecutor();
      if (refresher != null && background == null) {
        background = new Fill<>(cache, loader, Context.NONE, refresher);
      }
      Fill<K, V> fill = refresher != null && background != null ? background : usual();
      Flight<K, V> flight = new Flight<>(cache, want.key, want.id(), fill, current);
      flight.stale = current;
      if (cache.flights.putIfAbsent(want.id(), flight) != null) {
        return false;
      }
      var unused = flight.outcome.thenRun(() -> current.postponeRefresh(instance.now()));
      lead(want, flight);
      return refresher == null;
    }

    private Flight<K, V> unlisted(Want want, Fill<K, V> fill) {
      return new Flight<>(cache, want.key, want.id(), fill, null);
    }

    private boolean lead(Want want, Flight<K, V> flight) {
      flight.leader.add(flight);
      want.flight = flight;
      want.leads = true;
      return true;
    }

    private Fill<K, V> usual() {
      if (usual == null) {
        usual = newFill();
      }
      return usual;
    }

    private Fill<K, V> alone() {
      if (alone == null) {
        alone = newFill();
      }
      return alone;
    }

    private Fill<K, V> newFill() {
      Fill<K, V> fill = new Fill<>(cache, loader, context, executor);
      if (context.load() != null) {
        instance.waits.tryWait(context.load().call().node(), fill.node);
      }
      led.add(fill);
      return fill;
    }

    void go() {
      if (usual != null) {
        usual.start(false);
      }
      if (alone != null) {
        alone.start(true);
      }
      if (background != null) {
        background.start(false);
      }
    }
  }

  /** Takes what the key's flight brought. Returns false if the key needs another round. */
  private boolean settle(Want want) {
    Flight<K, V> flight = flightOf(want);
    Outcome<V> outcome = flight.outcome.join();
    if (!want.leads && !outcome.shared()) {
      return false;
    }
    Copy<V> copy = outcome.copy();
    long now = instance.now();
    if (copy != null) {
      if (!want.leads && arrived - outcome.goodAt() >= 0 && !cache.trusts(copy, arrived)) {
        return false;
      }
      boolean fetched = outcome.source() == Result.L2;
      if (loader != null || !copy.isExpired(now)) {
        want.answer = copy;
        want.source = fetched && copy.isExpired(now) ? Result.STALE : outcome.source();
        want.unshared = !outcome.shared();
        return !fetched; // What Redis had may itself be due for a refresh.
      }
    }
    if (want.answer != null || loader == null) {
      return true; // A refresh that came to nothing leaves the value that we had.
    }
    if (outcome.failure() == null) {
      return false;
    }
    Copy<V> stale = flight.stale;
    long grace = cache.settings.staleIfError().toNanos();
    if (stale != null && grace > 0 && outcome.shared() && cache.serves(stale, now, grace)) {
      want.answer = stale;
      want.source = Result.STALE;
    } else {
      cache.observer.request(want.key, Result.FAILURE);
      failure = outcome.failure();
    }
    return true;
  }

  private Flight<K, V> flightOf(Want want) {
    return requireNonNull(want.flight);
  }
}
