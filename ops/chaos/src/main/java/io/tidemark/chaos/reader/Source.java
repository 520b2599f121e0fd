package io.tidemark.chaos.reader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toMap;

import io.tidemark.chaos.workload.Database;
import io.tidemark.chaos.workload.Rows;
import io.tidemark.client.Load;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/** The database as one instance's loaders see it. */
final class Source {
  private static final long LONGEST_DAWDLE = MILLISECONDS.toNanos(30);

  /** Long enough for a pass of the purge to overtake it, and short enough to fit between polls. */
  private static final long SLOWEST_LOAD = MILLISECONDS.toNanos(320);

  private final Database database;
  private final long replicaLag;
  private final AtomicLongArray loads = new AtomicLongArray(Rows.COUNT);

  Source(Database database, long replicaLagMillis) {
    this.database = database;
    this.replicaLag = MILLISECONDS.toNanos(replicaLagMillis);
  }

  Row readReplica(int row) {
    return read(row, replicaLag);
  }

  /** Mostly from the replica, and otherwise from the primary, which {@code load} is told. */
  private Row read(int row, Load load) {
    if (ThreadLocalRandom.current().nextInt(4) > 0) {
      return readReplica(row);
    }
    load.fromPrimary();
    return read(row, 0);
  }

  Row readAndDawdle(int row, Load load) {
    Row found = read(row, load);
    LockSupport.parkNanos(dawdleNanos(row));
    return found;
  }

  /** Reads now, and dawdles on no thread. */
  CompletableFuture<Row> readAsync(int row, Load load) {
    Row found = read(row, load);
    return CompletableFuture.supplyAsync(
        () -> found,
        CompletableFuture.delayedExecutor(dawdleNanos(row), NANOSECONDS, Runnable::run));
  }

  private Row read(int row, long lag) {
    loads.incrementAndGet(row);
    return new Row(row, database.read(row, lag));
  }

  /** How long a loader holds on to what it has read, so that an invalidation can overtake it. */
  long dawdleNanos(int row) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    if (row == database.announcedSlow() && Rows.SLOW.has(row) && database.read(row, 0) == 0) {
      return random.nextLong(SLOWEST_LOAD / 2, SLOWEST_LOAD);
    }
    boolean dawdles =
        row == database.contested() || (Rows.kindOf(row) == Rows.HOT && random.nextInt(20) == 0);
    return dawdles ? random.nextLong(LONGEST_DAWDLE) : 0;
  }

  Map<Integer, Long> loadsOfHotRows() {
    return Rows.of(Rows.HOT).stream().collect(toMap(row -> row, loads::get));
  }
}
