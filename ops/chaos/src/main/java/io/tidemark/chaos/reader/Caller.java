package io.tidemark.chaos.reader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tidemark.chaos.history.Journal.Failure;
import io.tidemark.chaos.history.Journal.Reads;
import io.tidemark.chaos.history.Span;
import io.tidemark.chaos.workload.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one thread's reads and records them, as runs that returned the same version. */
final class Caller {
  private static final Logger LOG = LoggerFactory.getLogger(Caller.class);
  private static final long SLOW = MILLISECONDS.toNanos(50);
  private static final int MAX_FAILURES = 10_000;

  private final boolean audit;
  private final Run[] open = new Run[Rows.COUNT];
  private final List<Run> runs = new ArrayList<>();
  final List<Failure> failures = new ArrayList<>();
  final List<Span> slowReads = new ArrayList<>();

  private static final class Run {
    int row;
    int version;
    long count;
    long firstEnd;
    long lastStart;
  }

  Caller(boolean audit) {
    this.audit = audit;
  }

  /** Returns whether there was a value. */
  boolean read(int row, IntFunction<@Nullable Row> form) {
    long start = System.nanoTime();
    try {
      Row found = form.apply(row);
      long end = ended(start);
      if (found != null) {
        saw(row, found, start, end);
      }
      return found != null;
    } catch (RuntimeException e) {
      failed(e);
      return false;
    }
  }

  void readAll(List<Integer> rows, Client client) {
    long start = System.nanoTime();
    try {
      Map<Integer, Row> found = client.getAll(rows);
      long end = ended(start);
      rows.forEach(row -> saw(row, found.get(row), start, end));
    } catch (RuntimeException e) {
      failed(e);
    }
  }

  void failed(RuntimeException exception) {
    if (failures.isEmpty()) {
      LOG.error("A read threw", exception);
    }
    if (failures.size() < MAX_FAILURES) {
      failures.add(new Failure(System.nanoTime(), exception.toString()));
    }
  }

  List<Reads> reads() {
    return runs.stream()
        .map(run -> new Reads(run.row, run.version, run.count, run.firstEnd, run.lastStart, audit))
        .toList();
  }

  private long ended(long start) {
    long end = System.nanoTime();
    if (end - start > SLOW) {
      slowReads.add(new Span(start, end));
    }
    return end;
  }

  private void saw(int row, @Nullable Row found, long start, long end) {
    // No row has a negative version, so the checker refuses a missing row, or another's.
    int version = found != null && found.id() == row ? found.version() : -1;
    Run run = open[row];
    if (run == null || run.version != version) {
      run = new Run();
      run.row = row;
      run.version = version;
      run.firstEnd = end;
      open[row] = run;
      runs.add(run);
    }
    run.count++;
    run.lastStart = start;
  }
}
