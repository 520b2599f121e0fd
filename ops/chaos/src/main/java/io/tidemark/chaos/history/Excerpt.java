package io.tidemark.chaos.history;

import static java.util.stream.Collectors.joining;

import io.tidemark.chaos.history.History.Note;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The part of a history that explains a violation. */
public final class Excerpt {
  private static final int WRITES_EACH_SIDE = 2;

  private Excerpt() {}

  public static String of(History history, Violation violation) {
    List<Note> lines = new ArrayList<>(history.notes());
    Write missed = violation.missed();
    if (missed != null) {
      List<Write> writes = writesAround(history, violation.row(), missed);
      for (Write write : writes) {
        String name = "v" + write.version();
        lines.add(new Note(write.committed(), name + " is committed"));
        lines.add(new Note(write.acknowledged(), name + " is acknowledged: " + write.target()));
      }
      for (Journal journal : history.journals()) {
        addFirstReads(lines, journal, violation, writes.get(0).committed());
        if (journal.instance().equals(violation.instance())) {
          addPromises(lines, journal, missed);
        }
      }
    }
    String verdict = violation.what() + (missed == null ? "" : ", without v" + missed.version());
    lines.add(new Note(violation.at(), ">>> " + violation.instance() + ": " + verdict));
    return "%s is violated at %s: %s\n".formatted(violation.rule(), violation.instance(), verdict)
        + lines.stream()
            .sorted(Comparator.comparingLong(Note::at))
            .map(line -> format(history, line))
            .collect(joining());
  }

  private static List<Write> writesAround(History history, int row, Write missed) {
    List<Write> writes = history.writes().stream().filter(write -> write.changes(row)).toList();
    int at = writes.indexOf(missed);
    return writes.subList(
        Math.max(0, at - WRITES_EACH_SIDE), Math.min(writes.size(), at + WRITES_EACH_SIDE + 1));
  }

  /** When the instance first returned each version, which is about when it loaded or fetched it. */
  private static void addFirstReads(
      List<Note> lines, Journal journal, Violation violation, long since) {
    Span shown = new Span(since, violation.at());
    List<Integer> versions = new ArrayList<>();
    journal.reads().stream()
        .filter(reads -> reads.row() == violation.row() && shown.contains(reads.firstEnd()))
        .sorted(Comparator.comparingLong(Journal.Reads::firstEnd))
        .forEachOrdered(
            reads -> {
              if (versions.size() <= 2 * WRITES_EACH_SIDE && !versions.contains(reads.version())) {
                versions.add(reads.version());
                String text = journal.instance() + ": a read returns v" + reads.version();
                lines.add(new Note(reads.firstEnd(), text));
              }
            });
  }

  private static void addPromises(List<Note> lines, Journal journal, Write missed) {
    String instance = journal.instance();
    journal.awaits().stream()
        .filter(await -> await.version() == missed.version())
        .map(
            await ->
                new Note(await.returned(), instance + ": await returns for v" + missed.version()))
        .forEach(lines::add);
    journal.claims().stream()
        .filter(claim -> claim.upTo() > missed.acknowledged())
        .limit(1)
        .map(claim -> new Note(claim.made(), instance + ": health covers v" + missed.version()))
        .forEach(lines::add);
  }

  private static String format(History history, Note line) {
    double seconds = (line.at() - history.span().from()) / 1e9;
    return String.format(Locale.ROOT, "  %9.4f s  %s\n", seconds, line.text());
  }
}
