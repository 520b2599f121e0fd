package io.tidemark.chaos.world;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.chaos.history.History.Note;
import io.tidemark.chaos.history.History.Pause;
import io.tidemark.chaos.history.Span;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** A scenario's steps, shown as they happen and kept for the history. */
public final class Timeline {
  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static final long POLL_MILLIS = 40;

  final long start = System.nanoTime();
  final List<Note> notes = new CopyOnWriteArrayList<>();
  final List<Pause> pauses = new CopyOnWriteArrayList<>();

  public void note(String text) {
    long now = System.nanoTime();
    notes.add(new Note(now, text));
    System.err.printf(Locale.ROOT, "  %5.1f s  %s%n", (now - start) / 1e9, text);
  }

  /** Fails the scenario unless {@code fact} is so. */
  public void confirm(boolean holds, String fact) {
    if (!holds) {
      throw new ScenarioFailure("expected: " + fact);
    }
    note(fact);
  }

  /** Fails the scenario unless {@code fact} comes to be so. */
  public void await(String fact, BooleanSupplier holds) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!holds.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new ScenarioFailure("expected within " + PATIENCE.toSeconds() + " s: " + fact);
      }
      pass(POLL_MILLIS);
    }
    note(fact);
  }

  /** Lets the workload run. */
  public void pass(long millis) {
    try {
      NANOSECONDS.sleep(Duration.ofMillis(millis).toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  /** Notes a step, takes it, and returns how long it lasted. */
  public Span during(String step, Runnable action) {
    note(step);
    long from = System.nanoTime();
    action.run();
    return new Span(from, System.nanoTime());
  }

  /** Stops a read service's process while {@code meanwhile} runs. */
  public void pause(Lab.Reader reader, Runnable meanwhile) {
    Runnable pause =
        () -> {
          reader.process().freeze();
          meanwhile.run();
          reader.process().thaw();
        };
    pauses.add(new Pause(reader.name(), during(reader.name() + " is paused", pause)));
    note(reader.name() + " runs again");
  }
}
