package io.tidemark.bench.scenario;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes every process through its JIT compiler, as a day's traffic would. A load that fills the
 * cores starves the compilers, so it comes in bursts, with a pause for them after each.
 */
final class WarmUp {
  private static final int QUIET_BURSTS = 3;
  private static final Duration NAP = Duration.ofMillis(100);
  private static final int MOST_NAPS = 200;

  /** A burst of load. */
  interface Burst {
    void run() throws InterruptedException;
  }

  private WarmUp() {}

  /**
   * Repeats {@code burst} until it leaves no work behind. Returns false if it never came to that.
   */
  static boolean repeat(int mostBursts, Burst burst) throws InterruptedException {
    int quiet = 0;
    for (int i = 0; i < mostBursts && quiet < QUIET_BURSTS; i++) {
      burst.run();
      quiet = awaitIdleCores() ? 0 : quiet + 1;
    }
    return quiet == QUIET_BURSTS;
  }

  /** Waits for this JVM and the servers to fall quiet. Returns whether they had work to finish. */
  static boolean awaitIdleCores() {
    List<ProcessHandle> processes =
        Stream.concat(Stream.of(ProcessHandle.current()), ProcessHandle.current().descendants())
            .toList();
    int naps = 0;
    while (naps < MOST_NAPS && workThroughANap(processes)) {
      naps++;
    }
    return naps > 0;
  }

  private static boolean workThroughANap(List<ProcessHandle> processes) {
    Duration before = processorTime(processes);
    Time.sleep(NAP);
    return processorTime(processes).minus(before).compareTo(NAP.dividedBy(2)) > 0;
  }

  private static Duration processorTime(List<ProcessHandle> processes) {
    return processes.stream()
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }
}
