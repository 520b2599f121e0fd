package io.tidemark.chaos.workload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.tidemark.Target;
import io.tidemark.chaos.history.Write;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** The write service: about 300 writes a second, in an order that the seed decides. */
public final class Writer implements AutoCloseable {
  private static final long TICK_NANOS = MILLISECONDS.toNanos(5);
  private static final int TICKS_PER_ROUND = 10;
  private static final int ROUNDS_PER_PURGE = 20;
  private static final int ACKNOWLEDGEMENT_SECONDS = 60;

  private final Database database;
  private final WritePath path;
  private final SplittableRandom random;
  private final List<CompletableFuture<Write>> writes = new ArrayList<>();
  private final Queue<Integer> lately = new ArrayDeque<>();
  private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);
  private volatile boolean stopped;
  private volatile int version;
  private volatile int nextDormantRow = Rows.DORMANT.first();

  public Writer(Database database, WritePath path, long seed) {
    this.database = database;
    this.path = path;
    this.random = new SplittableRandom(seed);
    database.contest(Rows.WARM.first());
  }

  public void start() {
    running = CompletableFuture.runAsync(this::run, task -> new Thread(task, "writer").start());
  }

  public WritePath path() {
    return path;
  }

  public int latestVersion() {
    return version;
  }

  /** Dormant rows are written in order. */
  public int nextDormantRow() {
    return nextDormantRow;
  }

  /** Stops, and returns every write once all are acknowledged. */
  public List<Write> finish() {
    stopped = true;
    running
        .thenCompose(done -> CompletableFuture.allOf(writes.toArray(CompletableFuture[]::new)))
        .orTimeout(ACKNOWLEDGEMENT_SECONDS, SECONDS)
        .join();
    return writes.stream().map(CompletableFuture::join).toList();
  }

  private void run() {
    for (int slow = Rows.SLOW.first(); !stopped; slow += Rows.PER_TAG) {
      if (Rows.SLOW.has(slow)) {
        database.announceSlow(slow);
      }
      int dormant = nextDormantRow;
      if (Rows.kindOf(dormant) == Rows.DORMANT) {
        writeByKeyOrTag(dormant);
        nextDormantRow = dormant + Rows.PER_TAG;
      }
      if (random.nextInt(5) == 0) {
        writeByCache(Rows.RANKING.any(random));
      }
      int contested = Rows.WARM.any(random);
      int again = random.nextInt(1, TICKS_PER_ROUND / 2);
      database.contest(contested);
      rewriteAfterThePurge(contested);
      for (int tick = 0; tick < TICKS_PER_ROUND; tick++) {
        writeByTag(Rows.PROBE.first() + tick * Rows.PER_TAG % Rows.PROBE.count());
        if (tick == 0 || tick == again) {
          writeByKeyOrTag(contested);
        }
        if (tick == TICKS_PER_ROUND / 2 && Rows.SLOW.has(slow)) {
          writeByKeyOrTag(slow);
        }
        if (random.nextInt(5) == 0) {
          writeByKeyOrTag(Rows.HOT.any(random));
        }
        LockSupport.parkNanos(TICK_NANOS);
      }
    }
  }

  /** The purge has met the reloaded entry by then, and must have kept it in its tag's index. */
  private void rewriteAfterThePurge(int contested) {
    lately.add(contested);
    if (lately.size() > ROUNDS_PER_PURGE) {
      int row = lately.remove();
      if (random.nextBoolean()) {
        writeByTag(row);
      }
    }
  }

  private void writeByKeyOrTag(int row) {
    if (random.nextBoolean()) {
      writeByKey(row);
    } else {
      writeByTag(row);
    }
  }

  private void writeByTag(int row) {
    write(new Target.Tag(Rows.tagOf(row)), row - row % Rows.PER_TAG, Rows.PER_TAG);
  }

  private void writeByKey(int row) {
    write(new Target.Key(Rows.cacheOf(row), Integer.toString(row)), row, 1);
  }

  private void writeByCache(int row) {
    write(new Target.Cache(Rows.cacheOf(row)), row - row % Rows.PER_BLOCK, Rows.PER_BLOCK);
  }

  private void write(Target target, int firstRow, int rows) {
    int next = writes.size() + 1;
    long committed = System.nanoTime();
    Runnable commit =
        () -> {
          for (int i = 0; i < rows; i++) {
            database.commit(firstRow + i, next, committed);
          }
        };
    writes.add(
        path.write(commit, target)
            .thenApply(
                receipt -> {
                  long acknowledged = System.nanoTime();
                  if (Rows.kindOf(firstRow) != Rows.PROBE) {
                    receipt.ifPresent(present -> database.post(next, present));
                  }
                  return new Write(
                      next, target.toString(), firstRow, rows, committed, acknowledged);
                }));
    version = next;
  }

  @Override
  public void close() {
    stopped = true;
    path.close();
  }
}
