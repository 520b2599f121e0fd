package io.tidemark.chaos.history;

import static io.tidemark.chaos.history.Violation.NO_ROW;

import io.tidemark.chaos.history.Journal.Claim;
import io.tidemark.chaos.history.Journal.Reads;
import io.tidemark.chaos.history.Violation.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Judges a history against G1 to G5.
 *
 * <p>A read may return an old version until something obliges it not to. What an instance says of
 * itself, by returning from {@code await} or through its health, only ever adds an obligation. G1
 * and G3 hold whatever it says.
 */
public final class Checker {
  /** Above a dead lease holder's 3 s and one Redis timeout, and below the length of an outage. */
  static final Duration SLOWEST_ANSWER = Duration.ofSeconds(4);

  /** Each write or blind period can cost a load that it overtakes, and one after it. */
  private static final int LOADS_PER_CAUSE = 2;

  /** For the first load, and for logs that are lost and opened again. */
  private static final int SPARE_LOADS = 10;

  private static final long NEVER = Long.MAX_VALUE;

  private final History history;
  private final Map<Integer, NavigableMap<Integer, Write>> writesByRow = new HashMap<>();
  private final List<Violation> violations = new ArrayList<>();

  private Checker(History history) {
    this.history = history;
    for (Write write : history.writes()) {
      for (int i = 0; i < write.rows(); i++) {
        writesOf(write.firstRow() + i).put(write.version(), write);
      }
    }
  }

  /** The violations, earliest first. A run of stale reads counts once. */
  public static List<Violation> check(History history) {
    Checker checker = new Checker(history);
    for (Journal journal : history.journals()) {
      Obligations obligations = checker.new Obligations(journal);
      journal.reads().forEach(obligations::judge);
      checker.judgeAvailability(journal);
    }
    checker.violations.sort(Comparator.comparingLong(Violation::at));
    return checker.violations;
  }

  private NavigableMap<Integer, Write> writesOf(int row) {
    return writesByRow.computeIfAbsent(row, unwritten -> new TreeMap<>());
  }

  private void judgeAvailability(Journal journal) {
    for (Journal.Failure failure : journal.failures()) {
      unavailable(journal, failure.at(), "a read threw " + failure.exception());
    }
    for (Span read : journal.slowReads()) {
      if (history.running(journal, read) > SLOWEST_ANSWER.toNanos()) {
        unavailable(journal, read.to(), "a read took " + read.nanos() / 1_000_000 + " ms");
      }
    }
    long blindPeriods = history.span().nanos() / history.maxStaleness().toNanos();
    journal
        .loads()
        .forEach(
            (row, loads) -> {
              long limit = LOADS_PER_CAUSE * (writesOf(row).size() + blindPeriods) + SPARE_LOADS;
              if (loads > limit) {
                String what = "row %d was loaded %d times; the limit is %d";
                unavailable(journal, history.span().to(), what.formatted(row, loads, limit));
              }
            });
  }

  private void unavailable(Journal journal, long at, String what) {
    violations.add(new Violation(Rule.G5, journal.instance(), at, what, NO_ROW, null));
  }

  /** When each write became binding on one instance. */
  private final class Obligations {
    private final String instance;
    private final Map<Integer, Long> awaited = new HashMap<>();
    private final NavigableMap<Long, Long> claimedUpTo = new TreeMap<>();

    Obligations(Journal journal) {
      instance = journal.instance();
      journal.awaits().forEach(await -> awaited.put(await.version(), await.returned()));
      for (Claim claim : journal.claims()) {
        claimedUpTo.put(claim.upTo(), claim.made());
      }
    }

    void judge(Reads reads) {
      NavigableMap<Integer, Write> writes = writesOf(reads.row());
      if (reads.version() != 0 && !writes.containsKey(reads.version())) {
        report(Rule.VALUE, reads, null);
        return;
      }
      List<Write> missed =
          writes.tailMap(reads.version(), false).values().stream()
              .takeWhile(write -> write.committed() < reads.lastStart())
              .toList();
      for (Write write : missed) {
        Rule rule = brokenBy(reads, write, missed.get(missed.size() - 1));
        if (rule != null) {
          report(rule, reads, write);
          return;
        }
      }
    }

    private @Nullable Rule brokenBy(Reads reads, Write missed, Write latest) {
      long start = reads.lastStart();
      if (reads.audit()) {
        return Rule.G1;
      }
      if (awaited.getOrDefault(missed.version(), NEVER) < start) {
        return Rule.G4;
      }
      if (start - missed.acknowledged() > history.maxStaleness().toNanos()) {
        return Rule.G3;
      }
      // A replica's old row may be served until one lag after the row's last invalidation.
      long lag = history.sourceLag().toNanos();
      return applied(lag == 0 ? missed : latest) < start - lag ? Rule.G2 : null;
    }

    private long applied(Write write) {
      Map.Entry<Long, Long> claim = claimedUpTo.higherEntry(write.acknowledged());
      return claim == null ? NEVER : claim.getValue();
    }

    private void report(Rule rule, Reads reads, @Nullable Write missed) {
      String what = "a read of row %d returned v%d".formatted(reads.row(), reads.version());
      violations.add(new Violation(rule, instance, reads.lastStart(), what, reads.row(), missed));
    }
  }
}
