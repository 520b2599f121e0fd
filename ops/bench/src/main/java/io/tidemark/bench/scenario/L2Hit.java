package io.tidemark.bench.scenario;

import static io.tidemark.bench.contender.Subject.JETCACHE;
import static io.tidemark.bench.contender.Subject.LETTUCE;
import static io.tidemark.bench.contender.Subject.RECIPE;
import static io.tidemark.bench.contender.Subject.REDISSON;
import static io.tidemark.bench.contender.Subject.SPRING;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Standings;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The rate of reads that miss L1 and hit Redis: from many threads, from one, and in bulk. */
public final class L2Hit implements Scenario {
  private static final int KEYS = 32_000;
  private static final List<Subject> TWO_LEVEL_LIBRARIES = List.of(JETCACHE, REDISSON);

  private record Work(int threads, int batch, String unit) {}

  private final String name;
  private final Effort effort;
  private final Work work;
  private final List<Subject> field;
  private final List<Subject> baselines;
  private final double target;

  private L2Hit(
      String name,
      Effort effort,
      Work work,
      List<Subject> field,
      List<Subject> baselines,
      double target) {
    this.name = name;
    this.effort = effort;
    this.work = work;
    this.field = field;
    this.baselines = baselines;
    this.target = target;
  }

  public static L2Hit concurrent(Effort effort) {
    List<Subject> field = effort.field(JETCACHE, REDISSON, RECIPE, SPRING, LETTUCE);
    return new L2Hit("l2-hit", effort, new Work(32, 1, "reads/s"), field, TWO_LEVEL_LIBRARIES, 2);
  }

  public static L2Hit single(Effort effort) {
    List<Subject> field = effort.field(LETTUCE, JETCACHE, REDISSON, RECIPE, SPRING);
    return new L2Hit(
        "l2-hit-single", effort, new Work(1, 1, "reads/s"), field, List.of(LETTUCE), 0.9);
  }

  /** Spring's cache has no bulk read, so it stays out. */
  public static L2Hit bulk(Effort effort) {
    List<Subject> field = effort.field(REDISSON, JETCACHE, RECIPE, LETTUCE);
    return new L2Hit(
        "bulk-get", effort, new Work(1, 100, "calls/s"), field, TWO_LEVEL_LIBRARIES, 2);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) throws InterruptedException {
    try (Owned owned = new Owned()) {
      List<Throughput.Entrant> entrants =
          field.stream().map(subject -> enter(subject, servers, owned)).toList();
      Standings standings = Throughput.measure(entrants, effort, progress);
      return List.of(standings.rate(name, work.unit, baselines).ratioAtLeast(target));
    }
  }

  private Throughput.Entrant enter(Subject subject, Servers servers, Owned owned) {
    Catalog catalog = new Catalog();
    CacheSpec spec = CacheSpec.mostlyRemote(subject.cacheName());
    Reader reader = owned.add(subject.startReader(subject.redis(servers), spec, catalog));
    Catalog.fill(subject, reader, Catalog.keys(0, KEYS));
    int share = KEYS / work.threads;
    List<RemoteReads> callers =
        IntStream.range(0, work.threads)
            .mapToObj(
                i -> new RemoteReads(subject, reader, Catalog.keys(i * share, share), work.batch))
            .toList();
    return new Throughput.Entrant(
        subject,
        callers,
        () -> {
          RemoteReads.checkLevel(subject, callers);
          if (catalog.loads() != KEYS) {
            throw new WrongResultException(
                subject.toString(), "made " + catalog.loads() + " loads for " + KEYS + " keys");
          }
        });
  }
}
