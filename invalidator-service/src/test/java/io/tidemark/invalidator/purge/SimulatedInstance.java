package io.tidemark.invalidator.purge;

import static io.tidemark.invalidator.purge.SimulatedSource.CACHE;
import static io.tidemark.invalidator.purge.SimulatedSource.TAG;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.client.log.AppliedLog;
import io.tidemark.client.log.LogSync;
import io.tidemark.client.log.Stamped;
import io.tidemark.client.store.Buckets;
import io.tidemark.client.store.Cell;
import io.tidemark.client.store.Leases;
import io.tidemark.client.store.SharedStore;
import io.tidemark.client.store.Timers;
import io.tidemark.protocol.Entry;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.RedisLink;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A read service, with each read and load taken apart into steps that can be put off. */
final class SimulatedInstance {
  /** What need not be made anew for every schedule. */
  record Shared(RedisLink redis, Timers timers, Leases.Lease lease) {
    static Shared on(RedisLink redis, Timers timers) {
      // No lease is ever taken, so nothing is sent through these buckets.
      Buckets unused = new Buckets(redis, null, timers);
      return new Shared(
          redis, timers, new Leases(redis, unused, timers, Simulation.KEYS).newLease());
    }
  }

  private record Value(Stamped stamped, int version) {}

  final AppliedLog applied = new AppliedLog();
  int hits;

  private final SimulatedSource source;
  private final Shared shared;
  private final Consumer<Runnable> later;
  private final LogSync sync;
  private final SharedStore store;
  private final Map<Integer, Value> local = new HashMap<>();
  private final Set<Long> heard = new HashSet<>();
  private boolean polling;

  SimulatedInstance(
      SimulatedSource source, LogReader log, Shared shared, Consumer<Runnable> later) {
    this.source = source;
    this.shared = shared;
    this.later = later;
    sync =
        new LogSync(
            Simulation.KEYS.namespace(), log, applied, Duration.ofHours(1), System::nanoTime);
    store =
        new SharedStore(
            shared.redis, new Buckets(shared.redis, sync, shared.timers), Simulation.KEYS);
  }

  void hear(Frame frame) {
    sync.hear(frame);
    heard.addAll(frame.events());
  }

  void poll() {
    if (!polling) { // An instance has one follower thread.
      polling = true;
      sync.poll(false, () -> {});
      polling = false;
    }
  }

  /** Reads the row now; tests the value later, and stores it later still. */
  void load(int key) {
    Value value = new Value(stamped(key, applied.position(), 0), source.read(key));
    later.accept(
        () -> {
          if (applied.recheck(value.stamped)) {
            local.put(key, value);
            ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES).putInt(0, value.version);
            byte[] entry =
                new Entry(value.stamped.stamp(), List.of(TAG), 0, 0, 0, 0, bytes).encode();
            var write =
                new SharedStore.Write(SimulatedSource.key(key), List.of(TAG), entry, 600_000);
            later.accept(() -> store.store(List.of(write), shared.lease).join());
          }
        });
  }

  /** Judges L1 now, and what L2 answers both now and when its reply arrives. */
  void read(int key) {
    judge("L1", key, local.get(key));
    Cell cell = new Cell(SimulatedSource.key(key));
    store.fetch(List.of(cell)).join();
    Cell.Found found = cell.take();
    if (found != null) {
      Entry entry = Entry.decode(found.entry());
      if (entry.stamp() >= found.bucket().born()) {
        long mark = found.bucket().trustedMark();
        int version = entry.value().getInt(0);
        judge("L2", key, new Value(stamped(key, entry.stamp(), mark), version));
        later.accept(() -> local.put(key, new Value(stamped(key, entry.stamp(), mark), version)));
      }
    }
  }

  /** G2, and the promise of {@code vouched} that G3 and G4 rest on. */
  private void judge(String level, int key, Value value) {
    if (value != null && applied.spares(value.stamped)) {
      hits++;
      int required =
          source.required(
              key,
              event ->
                  heard.contains(event.fingerprint()) || applied.vouched() > event.newestSeq());
      assertThat(value.version).as("key %d from %s", key, level).isGreaterThanOrEqualTo(required);
    }
  }

  private static Stamped stamped(int key, long stamp, long mark) {
    List<TargetId> targets = List.of(SimulatedSource.key(key), CACHE, TAG);
    return new Stamped(targets, stamp, mark, 0);
  }
}
