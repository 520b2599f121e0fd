package io.tidemark.client;

import io.tidemark.protocol.TargetId;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Finds a flight for each key of one round of a {@link Read}, and starts those that are new. */
final class Launch<K, V> {
  private final CacheState<K, V> cache;
  private final Reader<K, V> reader;
  private final List<Fill<K, V>> led;
  private @Nullable Fill<K, V> usual;
  private @Nullable Fill<K, V> direct;
  private @Nullable Fill<K, V> background;

  /** The fills that run on the reader's executor are added to {@code led}. */
  Launch(CacheState<K, V> cache, Reader<K, V> reader, List<Fill<K, V>> led) {
    this.cache = cache;
    this.reader = reader;
    this.led = led;
  }

  /** Returns whether the reader waits for the flight that {@code want} has been given. */
  boolean board(Want<K, V> want) {
    if (want.answer != null) {
      return refresh(want, want.answer);
    }
    if (reader.loader() == null) {
      want.lead(flight(want, usual(), null));
    } else if (reader.context().isDirty()) {
      want.lead(flight(want, direct(), null));
    } else if (want.hasWaitedEnough()) {
      Flight<K, V> ours = flight(want, direct(), null);
      var unused = ours.outcome.thenAccept(want.flight()::overtakenBy);
      want.lead(ours);
    } else {
      leadOrJoin(want);
    }
    return true;
  }

  void go() {
    if (usual != null) {
      usual.start();
    }
    if (direct != null) {
      direct.start();
    }
    if (background != null) {
      background.start();
    }
  }

  private void leadOrJoin(Want<K, V> want) {
    TargetId id = want.idIn(cache);
    Flight<K, V> theirs = cache.flights.get(id);
    if (theirs == null || theirs.leader.giveWay()) {
      Flight<K, V> ours = flight(want, usual(), null);
      theirs = cache.flights.putIfAbsent(id, ours);
      if (theirs == null) {
        ours.landFromL1();
        want.lead(ours);
        return;
      }
    }
    RunningLoad<?> outer = reader.context().load();
    if (reader.context().transaction() != null && !theirs.leader.isInTransaction()) {
      // Its leader may be waiting for the database connection that we hold.
      want.lead(flight(want, direct(), null));
    } else if (outer == null) {
      join(want, theirs);
    } else if (reader.context().mayWaitFor(cache, false)
        && cache.instance.waits.tryWait(outer.call().node(), theirs.leader.node())) {
      if (!reader.context().mayWaitFor(cache, true)) {
        theirs.leader.hurry();
      }
      join(want, theirs);
    } else if (reader.context().isInherited()) {
      // The loader that started this thread may be waiting for it, or may have left it behind.
      want.join(theirs, theirs.waiters().impatiently(false));
    } else {
      // Its leader may wait for us. If the keys really form a cycle, our own load will say so.
      want.lead(flight(want, direct(), null));
    }
  }

  private void join(Want<K, V> want, Flight<K, V> theirs) {
    Waiters<V> waiters = theirs.waiters();
    BorrowedThreads borrowed =
        reader.executor() instanceof BorrowedThreads threads ? threads : null;
    Long ownPatience =
        reader.thread() != null && reader.thread().equals(theirs.leader.reader.thread())
            ? cache.leftBehind.patienceOf(reader.thread(), cache.instance.now())
            : null;
    if (borrowed != null && reader.options().patient()) {
      // The load may need this very thread. The read can go on waiting without it.
      long patience =
          ownPatience != null ? ownPatience : Waiters.PATIENCE.toNanos() - theirs.leader.age();
      cache.instance.timers.within(waiters.patiently(), patience, borrowed::letCallerGo);
      want.join(theirs, waiters.patiently());
    } else if (ownPatience != null) {
      want.join(theirs, waiters.forAtMost(ownPatience));
    } else {
      want.join(
          theirs,
          reader.options().patient() ? waiters.patiently() : waiters.impatiently(borrowed != null));
    }
  }

  private boolean refresh(Want<K, V> want, Copy<V> current) {
    want.refreshed = true;
    Executor refresher =
        reader.context().isRefreshLimitedBy(current) ? null : cache.settings.refreshExecutor();
    Flight<K, V> flight =
        flight(want, refresher == null ? usual() : background(refresher), current);
    if (cache.flights.putIfAbsent(want.idIn(cache), flight) != null) {
      return false;
    }
    var unused = flight.outcome.thenRun(() -> current.postponeRefresh(cache.instance.now()));
    want.lead(flight);
    return refresher == null;
  }

  private Flight<K, V> flight(Want<K, V> want, Fill<K, V> leader, @Nullable Copy<V> refreshes) {
    return new Flight<>(cache, want, leader, refreshes);
  }

  private Fill<K, V> usual() {
    if (usual == null) {
      usual = newFill(Fill.Route.USUAL);
    }
    return usual;
  }

  private Fill<K, V> direct() {
    if (direct == null) {
      direct = newFill(Fill.Route.DIRECT);
    }
    return direct;
  }

  private Fill<K, V> background(Executor refresher) {
    if (background == null) {
      background = new Fill<>(cache, reader.detached(refresher), Fill.Route.BACKGROUND);
    }
    return background;
  }

  private Fill<K, V> newFill(Fill.Route route) {
    RunningLoad<?> outer = reader.context().load();
    if (outer != null) {
      cache.instance.waits.tryWait(outer.call().node(), reader.node());
    }
    Fill<K, V> fill = new Fill<>(cache, reader, route);
    led.add(fill);
    return fill;
  }
}
