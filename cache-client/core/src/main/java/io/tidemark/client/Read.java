package io.tidemark.client;

import io.tidemark.client.CacheObserver.Result;
import io.tidemark.client.Outcome.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call of any of a cache's read methods: single or bulk, blocking or not.
 *
 * <p>In each round, a key is answered from L1, joins the flight that someone else leads, or starts
 * one. A joined flight's value may have been invalidated before this read began; such keys go
 * another round, whose load starts after they came and so must suit them.
 */
final class Read<K, V> {
  /** Completes, always normally, when {@link #values} or {@link #failure} is ready. */
  final CompletableFuture<@Nullable Void> answered = new CompletableFuture<>();

  private final CacheState<K, V> cache;
  private final Instance instance;
  private final Reader<K, V> reader;
  private final long arrived;
  private final List<Want<K, V>> wants;
  private final List<Fill<K, V>> led = new ArrayList<>(1);
  private @Nullable Throwable failure;
  private boolean loaded;
  private volatile boolean abandoned;

  Read(CacheState<K, V> cache, Collection<? extends K> keys, Reader<K, V> reader) {
    this.cache = cache;
    this.instance = cache.instance;
    this.reader = reader;
    this.arrived = instance.now();
    instance.checkOpen();
    if (keys.size() > TaggedCache.MAX_KEYS) {
      throw new IllegalArgumentException(
          keys.size() + " keys in one call; the limit is " + TaggedCache.MAX_KEYS);
    }
    wants = new ArrayList<>(keys.size());
    for (K key : keys.size() > 1 ? new LinkedHashSet<K>(keys) : keys) {
      wants.add(new Want<>(key, cache.localKey(key)));
    }
  }

  Context context() {
    return reader.context();
  }

  /** Throws if a key is not valid, before anything has been started. */
  void start() {
    round(wants, arrived);
  }

  /** Completes when what this read loaded is in Redis. */
  CompletableFuture<Void> stored() {
    return led.size() == 1
        ? led.get(0).finished
        : CompletableFuture.allOf(
            led.stream().map(fill -> fill.finished).toArray(CompletableFuture[]::new));
  }

  /** The caller has gone. Whoever waits for its flights takes them over. */
  void abandon() {
    abandoned = true;
    reader.node().finish();
    led.forEach(fill -> fill.end(null));
  }

  @Nullable Throwable failure() {
    return failure;
  }

  /** Hands the values over, to the caller and to the load that it may be part of. */
  Map<K, V> values() {
    Map<K, V> values = new LinkedHashMap<>(2 * wants.size());
    RunningLoad<?> outer = reader.context().load();
    for (Want<K, V> want : wants) {
      cache.count(want.localKey, want.source);
      audit(want);
      Copy<V> copy = want.answer;
      if (copy != null) {
        if (outer != null) {
          instance.applied.recheck(copy); // Or a stamp from long ago would fail the outer value.
          outer.inherit(copy, want.uncommitted);
        }
        if (want.value != null) {
          values.put(want.key, want.value);
        }
      }
    }
    return values;
  }

  private void audit(Want<K, V> want) {
    if (cache.audit != null
        && want.answer != null
        && reader.loader() != null
        && (want.source == Result.L1 || want.source == Result.L2)
        && reader.context().equals(Context.NONE)
        && cache.audit.picks(want.answer)) {
      cache.audit.check(want.key, want.answer, reader.loader());
    }
  }

  private void round(List<Want<K, V>> open, long now) {
    List<Want<K, V>> unmet = Lists.filter(open, want -> !answerLocally(want, now));
    unmet.forEach(want -> want.idIn(cache));
    if (unmet.isEmpty()) {
      finish();
      return;
    }
    Launch<K, V> launch = new Launch<>(cache, reader, led);
    List<Want<K, V>> waiting = Lists.filter(unmet, launch::board);
    launch.go();
    if (waiting.isEmpty()) {
      finish();
    } else {
      awaitFlights(waiting, waiting.size());
    }
  }

  /** Those from {@code end} on have landed. Most land in order, so the last is the one to watch. */
  private void awaitFlights(List<Want<K, V>> waiting, int end) {
    for (int i = end - 1; i >= 0; i--) {
      CompletableFuture<?> outcome = waiting.get(i).outcome();
      if (!outcome.isDone()) {
        int rest = i;
        var unused = outcome.thenRun(() -> awaitFlights(waiting, rest));
        return;
      }
    }
    try {
      reader.executor().execute(() -> settleAll(waiting));
    } catch (RuntimeException refused) {
      failure = refused;
      finish();
    }
  }

  private void settleAll(List<Want<K, V>> waiting) {
    try {
      long now = instance.now();
      List<Want<K, V>> again = Lists.filter(waiting, want -> !settle(want, now));
      round(failure == null && !abandoned ? again : List.of(), now);
    } catch (Throwable broken) {
      failure = broken;
      finish();
    }
  }

  private void finish() {
    if (failure != null || loaded) {
      cache.observer.miss(instance.now() - arrived);
    }
    reader.node().finish();
    answered.complete(null);
  }

  /** Returns false if the key needs a flight: for a value, or to refresh the one that it has. */
  private boolean answerLocally(Want<K, V> want, long now) {
    if (want.answer == null && !reader.context().isDirty()) {
      Copy<V> copy = cache.local.getIfPresent(want.localKey);
      long grace = reader.loader() == null ? 0 : cache.settings.staleWhileRevalidate().toNanos();
      if (copy != null && copy.isKept(now) && cache.serves(copy, now, grace)) {
        want.rejected =
            offer(want, copy, copy.isExpired(now) ? Result.STALE : Result.L1) ? null : copy;
      }
    }
    if (reader.loader() == null && reader.context().isDirty()) {
      return true;
    }
    return want.answer != null && !wantsRefresh(want, want.answer, now);
  }

  /** Returns whether the reader has accepted it. */
  private boolean offer(Want<K, V> want, Copy<V> copy, Result source) {
    V value = copy.value();
    boolean accepted = reader.accepts(copy, value);
    if (accepted) {
      want.take(copy, value, source);
    }
    return accepted;
  }

  private boolean wantsRefresh(Want<K, V> want, Copy<V> copy, long now) {
    return reader.loader() != null
        && !want.refreshed
        && (copy.isDue(now) || reader.context().isRefreshLimitedBy(copy));
  }

  /** Takes what the key's flight brought. Returns false if the key needs another round. */
  private boolean settle(Want<K, V> want, long now) {
    Flight<K, V> flight = want.flight();
    Outcome<V> outcome = want.outcome().join();
    if (!want.leads() && outcome.kind() != Kind.SHARED) {
      want.waitedInVain(outcome);
      return false;
    }
    Copy<V> copy = outcome.copy();
    if (copy != null) {
      if (!want.leads() && arrived - outcome.goodAt() >= 0 && !cache.trusts(copy, arrived)) {
        return false;
      }
      boolean fetched = outcome.source() == Result.L2;
      if (reader.loader() != null || !copy.isExpired(now)) {
        Result source = fetched && copy.isExpired(now) ? Result.STALE : outcome.source();
        if (want.leads()) {
          want.take(copy, outcome.leadersValue(), source);
        } else if (!offer(want, copy, source)) {
          want.waitedInVain(outcome);
          return false;
        }
        want.uncommitted = outcome.kind() == Kind.VOID;
        loaded |= want.source == Result.LOAD;
        // What Redis had may itself be due for a refresh.
        return !fetched || (now - copy.quietUntil < 0 && reader.context().load() == null);
      }
    }
    // A refresh that came to nothing leaves the value that we had, but must not hide an interrupt.
    boolean interrupted = outcome.failure() != null && outcome.kind() == Kind.VOID;
    if (want.answer != null && !interrupted) {
      return true;
    }
    if (reader.loader() == null) {
      bequeathAbsence(flight);
      return true;
    }
    if (outcome.failure() == null
        || (!want.leads() && !flight.failureSuits(outcome.failure(), arrived))) {
      return false;
    }
    Copy<V> stale = flight.stale;
    long grace = cache.settings.staleIfError().toNanos();
    boolean fallsBack =
        stale != null
            && grace > 0
            && !interrupted
            && cache.serves(stale, now, grace)
            && offer(want, stale, Result.STALE);
    if (!fallsBack) {
      failure = outcome.failure();
      cache.count(
          want.localKey, failure instanceof CancellationException ? Result.MISS : Result.FAILURE);
      bequeathAbsence(flight);
    }
    return true;
  }

  /** A page that renders "not found" depends on the missing key like on any other. */
  private void bequeathAbsence(Flight<K, V> flight) {
    RunningLoad<?> outer = reader.context().load();
    if (outer != null) {
      outer.inherit(flight.absence(reader.context()), reader.context().isDirty());
    }
  }
}
