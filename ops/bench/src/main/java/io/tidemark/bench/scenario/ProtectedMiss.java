package io.tidemark.bench.scenario;

import static io.tidemark.bench.contender.Subject.JETCACHE;
import static io.tidemark.bench.contender.Subject.LETTUCE;
import static io.tidemark.bench.contender.Subject.RECIPE;
import static io.tidemark.bench.contender.Subject.REDISSON;
import static io.tidemark.bench.contender.Subject.SPRING_LOCKING;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.report.Result;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The rate of reads of new keys: miss both levels, take the lock, load at no cost, and store with
 * three tags. JetCache locks within one JVM and Lettuce not at all, so neither can be the baseline.
 */
public final class ProtectedMiss implements Scenario {
  private static final int THREADS = 32;

  private final Effort effort;

  public ProtectedMiss(Effort effort) {
    this.effort = effort;
  }

  @Override
  public String name() {
    return "protected-miss";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) throws InterruptedException {
    try (Owned owned = new Owned()) {
      List<Throughput.Entrant> entrants =
          effort.field(RECIPE, REDISSON, SPRING_LOCKING, JETCACHE, LETTUCE).stream()
              .map(subject -> enter(subject, subject.redis(servers), owned))
              .toList();
      return List.of(
          Throughput.measure(entrants, effort, progress)
              .rate(name(), "misses/s", List.of(RECIPE, REDISSON, SPRING_LOCKING))
              .ratioAtLeast(2));
    }
  }

  private static Throughput.Entrant enter(Subject subject, String redis, Owned owned) {
    Catalog catalog = new Catalog();
    CacheSpec spec = CacheSpec.mostlyRemote(subject.cacheName());
    Reader reader = owned.add(subject.startReader(redis, spec, catalog));
    AtomicInteger next = new AtomicInteger();
    Runnable caller =
        () -> {
          String key = Integer.toString(next.getAndIncrement());
          Catalog.check(subject, key, reader.get(key));
        };
    Runnable check =
        () -> {
          int calls = next.get();
          if (catalog.loads() != calls) {
            throw new WrongResultException(
                subject.toString(), "made " + catalog.loads() + " loads for " + calls + " keys");
          }
          Catalog.checkInRedis(subject, redis, spec, Catalog.keys(0, calls));
        };
    return new Throughput.Entrant(subject, Collections.nCopies(THREADS, caller), check);
  }
}
