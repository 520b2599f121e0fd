package io.tidemark.chaos.reader;

import io.tidemark.chaos.workload.Database;
import io.tidemark.chaos.workload.Rows;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Deals out the reads of slow rows to threads that have time to wait for them. */
final class SlowReads {
  static final int THREADS = 12;

  /**
   * A row is read this many of the writer's rounds after it is announced: to start its load, to
   * join that load after the write, and to see what the load has left in the cache.
   */
  private static final List<Integer> DELAYS = List.of(0, 2, 10);

  private static final long IDLE_MILLIS = 50;

  private final Database database;
  private final BlockingQueue<Integer> due = new ArrayBlockingQueue<>(DELAYS.size());
  private int announced;

  SlowReads(Database database) {
    this.database = database;
  }

  /** For one thread only. While every reader is busy, reads are left out. */
  void watch() {
    int newest = database.announcedSlow();
    if (newest != announced) {
      announced = newest;
      for (int delay : DELAYS) {
        int row = newest - delay * Rows.PER_TAG;
        if (Rows.SLOW.has(row)) {
          due.offer(row);
        }
      }
    }
  }

  /** Null if none comes soon. */
  @Nullable Integer next() {
    try {
      return due.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException("a reader was interrupted", e);
    }
  }
}
