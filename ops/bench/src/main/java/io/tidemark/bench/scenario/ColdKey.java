package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Contender;
import io.tidemark.bench.contender.Source.Row;
import io.tidemark.bench.report.Samples;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Two hundred callers ask at once for a key that nobody has cached. */
final class ColdKey implements AutoCloseable {
  private static final int CALLERS = 200;

  record Outcome(int loads, double p99Millis) {}

  final String contender;
  private final Herd herd;
  private final AtomicInteger loads = new AtomicInteger();
  private volatile Duration loadTime = Duration.ZERO;
  private int keys;

  ColdKey(Contender contender) {
    this.contender = contender.name();
    this.herd = new Herd(contender, CacheSpec.lasting("cold", 10_000), this::load, CALLERS);
  }

  Outcome stampede(Duration loader) {
    loadTime = loader;
    loads.set(0);
    String key = Integer.toString(keys++);
    String expected = Row.valueOf(key);
    Samples millis = new Samples();
    herd.release(
            reader -> {
              long started = System.nanoTime();
              String value = reader.get(key);
              long nanos = System.nanoTime() - started;
              if (!value.equals(expected)) {
                throw new WrongResultException(contender, "served a wrong value for key " + key);
              }
              return Time.millis(nanos);
            })
        .forEach(millis::add);
    return new Outcome(loads.get(), millis.percentile(99));
  }

  private Row load(String key) {
    loads.incrementAndGet();
    Time.sleep(loadTime);
    return new Row(Row.valueOf(key), List.of("product:" + key, "category:1", "brand:1"));
  }

  @Override
  public void close() {
    herd.close();
  }
}
