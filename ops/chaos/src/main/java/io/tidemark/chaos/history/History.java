package io.tidemark.chaos.history;

import java.time.Duration;
import java.util.List;

/**
 * All that the checker is given. None of it comes from Redis, Kafka or the invalidator.
 *
 * @param writes in the order of their versions
 */
public record History(
    Span span,
    Duration maxStaleness,
    Duration sourceLag,
    List<Write> writes,
    List<Journal> journals,
    List<Note> notes,
    List<Pause> pauses) {

  /** A step of the scenario. */
  public record Note(long at, String text) {}

  /** A time during which an instance's process was stopped, and so could answer nobody. */
  public record Pause(String instance, Span span) {}

  public long readCount() {
    return journals.stream()
        .flatMap(journal -> journal.reads().stream())
        .mapToLong(Journal.Reads::count)
        .sum();
  }

  public long exceptionCount() {
    return journals.stream().mapToLong(journal -> journal.failures().size()).sum();
  }

  public Journal.Served served() {
    return journals.stream().map(Journal::served).reduce(Journal.Served.NONE, Journal.Served::plus);
  }

  /** Zero if no read was slow enough to be recorded. */
  public Duration slowestRead() {
    return Duration.ofNanos(
        journals.stream()
            .flatMap(journal -> journal.slowReads().stream().map(read -> running(journal, read)))
            .reduce(0L, Math::max));
  }

  /** How much of {@code span} the instance's process was running for. */
  long running(Journal journal, Span span) {
    return span.nanos()
        - pauses.stream()
            .filter(pause -> pause.instance().equals(journal.instance()))
            .mapToLong(pause -> pause.span().overlap(span))
            .sum();
  }

  /**
   * The longest time from an acknowledgement {@code during} a span until a read at an instance had
   * returned that write or a later one. It means something only for rows that are read all the
   * time.
   */
  public Duration longestGap(String instance, int row, Span during) {
    List<Journal.Reads> reads =
        journals.stream()
            .filter(journal -> journal.instance().equals(instance))
            .flatMap(journal -> journal.reads().stream())
            .filter(run -> run.row() == row)
            .toList();
    long longest = 0;
    for (Write write : writes) {
      if (write.changes(row) && during.contains(write.acknowledged())) {
        long seen =
            reads.stream()
                .filter(run -> run.version() >= write.version())
                .mapToLong(Journal.Reads::firstEnd)
                .min()
                .orElse(span.to());
        longest = Math.max(longest, seen - write.acknowledged());
      }
    }
    return Duration.ofNanos(longest);
  }
}
