package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.contender.Writer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/** A thread that invalidates 10,000 keys a second, each once, none of which anybody reads. */
final class Churn {
  static final int PER_SECOND = 10_000;

  private static final int TICKS_PER_SECOND = 1_000;
  private static final int WARM_UP_PER_SECOND = 2_000;
  private static final double LEAST_SHARE = 0.9;

  private final String contender;
  private final AtomicBoolean over = new AtomicBoolean();
  private final LongAdder acknowledged = new LongAdder();
  private final long started = System.nanoTime();
  private final CompletableFuture<Void> running;

  Churn(Subject subject, Writer writer) {
    contender = subject.toString();
    running =
        CompletableFuture.runAsync(() -> run(writer), task -> new Thread(task, "churn").start());
  }

  /** Warms up the invalidations' path, for this many seconds of load. */
  static void warmUp(Writer writer, int seconds) {
    for (int second = 0; second < seconds; second++) {
      OpenLoop ticks = new OpenLoop(WARM_UP_PER_SECOND);
      Flood flood = new Flood();
      for (int i = 0; i < WARM_UP_PER_SECOND; i++) {
        ticks.awaitTurn();
        flood.add(writer.invalidate("warm-up-" + i % 10));
      }
      flood.drain();
      WarmUp.awaitIdleCores();
    }
  }

  private void run(Writer writer) {
    OpenLoop ticks = new OpenLoop(TICKS_PER_SECOND);
    for (long sent = 0; !over.get(); ) {
      ticks.awaitTurn();
      for (int i = 0; i < PER_SECOND / TICKS_PER_SECOND; i++) {
        var unused = writer.invalidate("unread-" + sent++).thenRun(acknowledged::increment);
      }
    }
  }

  /** Ends the load, which must have kept its rate. */
  void stop() {
    double rate = acknowledged.doubleValue() / Time.secondsSince(started);
    over.set(true);
    running.join();
    if (rate < LEAST_SHARE * PER_SECOND) {
      throw new WrongResultException(
          contender, "took only " + number(rate) + " invalidations a second");
    }
  }
}
