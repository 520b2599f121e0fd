package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.CaffeineReader;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.contender.TidemarkReader;
import io.tidemark.bench.report.Samples;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The part of {@link L1Hit} that JMH runs, in a JVM that has only one contender. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls fill.
public class L1HitBenchmark {
  static final int ITERATIONS = 5;

  private static final int KEYS = 10_000;
  private static final int REQUESTS = 1 << 16;
  private static final long SEED = 1;

  @Param public Subject subject;

  @Param("")
  public String redis;

  @Param("false")
  public boolean churn;

  /** A file for two lines: the number of keys that left L1, and a read's processor time in ns. */
  @Param("")
  public String notes;

  private final Map<String, String> filled = new HashMap<>();
  private Reader reader;
  private @Nullable Churn directChurn;
  private String[] requests;
  private int next;
  private final List<Double> processorNanos = new ArrayList<>();
  private long processorAtStart;

  static CacheSpec spec(Subject subject) {
    return CacheSpec.lasting(subject.cacheName(), 2 * KEYS);
  }

  @Setup
  public void fill() {
    reader = subject.startReader(redis, spec(subject), new Catalog());
    List<String> keys = Catalog.keys(0, KEYS);
    Catalog.fill(subject, reader, keys);
    keys.forEach(key -> filled.put(key, reader.get(key)));
    int[] ranks = new ZipfDistribution(new Well19937c(SEED), KEYS, 1).sample(REQUESTS);
    requests = Arrays.stream(ranks).mapToObj(rank -> keys.get(rank - 1)).toArray(String[]::new);
    System.gc(); // Settles the entries where a service's would be: in the old generation.
    if (churn && reader instanceof CaffeineReader caffeine) {
      directChurn = new Churn(subject, caffeine);
    }
  }

  @Setup(Level.Iteration)
  public void startIteration() {
    next = 0;
    processorAtStart = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  @TearDown(Level.Iteration)
  public void endIteration() {
    long used = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - processorAtStart;
    processorNanos.add((double) used / next);
  }

  @Benchmark
  public String hit() {
    return reader.get(requests[next++ & (REQUESTS - 1)]);
  }

  /**
   * A read that had gone to Redis or to the source would have left another object in L1. Under
   * churn a contender may lose keys that nobody invalidated: it pays for them in its time, and
   * their number is reported.
   */
  @TearDown
  @SuppressWarnings("ReferenceEquality")
  public void checkThatReadsHit() throws IOException {
    try (Reader closing = reader) {
      if (directChurn != null) {
        directChurn.stop();
      }
      int lost = 0;
      for (Map.Entry<String, String> entry : filled.entrySet()) {
        String value = closing.get(entry.getKey());
        Catalog.check(subject, entry.getKey(), value);
        lost += value == entry.getValue() ? 0 : 1;
      }
      if (lost > 0 && !churn && subject != Subject.ANNOTATED_REDIS) {
        throw new WrongResultException(subject.toString(), "did not keep " + lost + " keys in L1");
      }
      if (closing instanceof TidemarkReader ours && ours.tidemark().health().blind()) {
        throw new WrongResultException(subject.toString(), "was not following the log");
      }
      Samples measured = new Samples();
      processorNanos.stream().skip(processorNanos.size() - ITERATIONS).forEach(measured::add);
      Files.write(Path.of(notes), List.of("" + lost, "" + measured.median()));
    }
  }
}
