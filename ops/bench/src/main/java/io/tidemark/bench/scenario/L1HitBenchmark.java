package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.CaffeineReader;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.RecipeReader;
import io.tidemark.bench.contender.Source;
import io.tidemark.bench.contender.Source.Row;
import io.tidemark.bench.contender.TidemarkReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The part of {@link L1Hit} that JMH runs, in a JVM that has only one contender. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls fill.
public class L1HitBenchmark {
  /** Whose L1 is read. */
  public enum Subject {
    TIDEMARK,
    CAFFEINE,
    RECIPE
  }

  private static final int KEYS = 10_000;
  private static final int REQUESTS = 1 << 16;
  private static final long SEED = 1;

  @Param public Subject subject;

  @Param("")
  public String redis;

  private Reader reader;
  private Map<String, String> filled;
  private String[] requests;
  private int next;

  @Setup
  public void fill() {
    CacheSpec spec = CacheSpec.lasting(UUID.randomUUID().toString(), 2 * KEYS);
    Source source = L1HitBenchmark::row;
    reader =
        switch (subject) {
          case TIDEMARK -> new TidemarkReader(redis, spec, source);
          case CAFFEINE -> new CaffeineReader(spec, source);
          case RECIPE -> new RecipeReader(redis, spec, source);
        };
    List<String> keys = IntStream.range(0, KEYS).mapToObj(Integer::toString).toList();
    filled = reader.getAll(keys);
    int[] ranks = new ZipfDistribution(new Well19937c(SEED), KEYS, 1).sample(REQUESTS);
    requests = Arrays.stream(ranks).mapToObj(rank -> keys.get(rank - 1)).toArray(String[]::new);
    System.gc(); // Settles the entries where a service's would be: in the old generation.
  }

  @Benchmark
  public String hit() {
    return reader.get(requests[next++ & (REQUESTS - 1)]);
  }

  /** A read that had gone to Redis or to the source would have left another object in L1. */
  @TearDown
  @SuppressWarnings("ReferenceEquality")
  public void checkThatEveryReadHit() {
    try (Reader closing = reader) {
      filled.forEach(
          (key, value) -> {
            if (closing.get(key) != value || !value.equals(row(key).value())) {
              throw new WrongResultException(subject.name(), "did not keep key " + key + " in L1");
            }
          });
      if (closing instanceof TidemarkReader ours && ours.tidemark().health().blind()) {
        throw new WrongResultException(subject.name(), "was not following the log");
      }
    }
  }

  private static Row row(String key) {
    int id = Integer.parseInt(key);
    return new Row(
        Row.valueOf(key), List.of("product:" + id, "category:" + id % 100, "brand:" + id % 37));
  }
}
