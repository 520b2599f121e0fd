package io.tidemark.bench.scenario;

import io.tidemark.bench.report.Result;
import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/** Times calls from one thread. */
final class Calls {
  private static final int LEAST_SAMPLES = 3;

  /** Calls quicker than this are timed in batches, since reading the clock takes tens of ns. */
  private static final long LEAST_SAMPLE_NANOS = 10_000;

  private Calls() {}

  /** Warms both up, and has them take turns. */
  static Result compare(
      String name, Runnable ours, String baselineName, Runnable baseline, Effort effort) {
    for (Runnable call : List.of(ours, baseline)) {
      medianMicros(call, 1, effort.millis(600, 50));
      WarmUp.awaitIdleCores();
    }
    List<Double> micros =
        Rounds.medians(List.of(() -> micros(ours, effort), () -> micros(baseline, effort)));
    return new Result(name, "µs", micros.get(0), baselineName, micros.get(1));
  }

  /** The median of one short turn. */
  static double micros(Runnable call, Effort effort) {
    double roughly = medianMicros(call, 1, effort.millis(80, 20));
    int batch = (int) Math.max(1, LEAST_SAMPLE_NANOS / (1e3 * roughly + 1));
    return medianMicros(call, batch, effort.millis(120, 20));
  }

  static double medianMicros(Runnable call, int batch, Duration time) {
    Histogram nanos = new Histogram(3);
    long started = System.nanoTime();
    while (nanos.getTotalCount() < LEAST_SAMPLES || System.nanoTime() - started < time.toNanos()) {
      long before = System.nanoTime();
      for (int i = 0; i < batch; i++) {
        call.run();
      }
      nanos.recordValue(System.nanoTime() - before);
    }
    return (double) nanos.getValueAtPercentile(50) / 1e3 / batch;
  }
}
