package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.TidemarkWriter;
import io.tidemark.bench.report.Result;
import io.tidemark.client.Tidemark;
import io.tidemark.publisher.InvalidationPublisher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/**
 * The median time of every {@link Operation} from one thread, on standalone Redis and on Cluster.
 *
 * <p>At its usual size, an operation stands beside a bare {@code PING}, and on Cluster beside its
 * standalone time. At another size it stands beside the usual one, and may take as many times
 * longer as the job is larger.
 */
public final class Operations implements Scenario {
  private static final int LEAST_SAMPLES = 3;

  /** Calls quicker than this are timed in batches, since reading the clock takes tens of ns. */
  private static final long LEAST_SAMPLE_NANOS = 10_000;

  private record Region(String name, Tidemark client, Supplier<Tidemark> newClient) {}

  private final Effort effort;

  public Operations(Effort effort) {
    this.effort = effort;
  }

  @Override
  public String name() {
    return "operations";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) {
    try (Owned owned = new Owned()) {
      InvalidationPublisher publisher = owned.add(servers.newPublisher());
      Region standalone = region("standalone", servers.tidemarkRedis(), publisher, owned);
      Region cluster = region("Cluster", servers.startClusterRegion().redis(), publisher, owned);
      List<Operation> operations = Operation.all();
      progress.accept("warming up");
      Churn.warmUp(new TidemarkWriter(publisher, "unread"), effort.pick(20, 8));
      for (Operation operation : operations) {
        time(standalone, operation, operation.sizes().get(0));
        time(cluster, operation, operation.sizes().get(0));
      }
      double ping = time(owned.add(new RedisProbe(servers.peerRedis()))::ping);
      List<Result> results = new ArrayList<>();
      for (Operation operation : operations) {
        progress.accept(operation.label(operation.sizes().get(0)));
        List<Result> alone = series(standalone, operation, "PING", ping);
        results.addAll(alone);
        results.addAll(series(cluster, operation, standalone.name, alone.get(0).ours()));
      }
      return results;
    }
  }

  private static Region region(
      String name, String redis, InvalidationPublisher publisher, Owned owned) {
    Supplier<Tidemark> newClient =
        () ->
            Tidemark.builder()
                .redis(redis)
                .namespace(Servers.NAMESPACE)
                .publisher(publisher)
                .build();
    return new Region(name, owned.add(newClient.get()), newClient);
  }

  private List<Result> series(
      Region region, Operation operation, String baselineName, double baseline) {
    int usualSize = operation.sizes().get(0);
    List<Result> results = new ArrayList<>();
    for (int size : operation.sizes()) {
      String name = operation.label(size) + ", " + region.name;
      double micros = time(region, operation, size);
      if (size == usualSize) {
        results.add(new Result(name, "µs", micros, baselineName, baseline));
        continue;
      }
      double usual = results.get(0).ours();
      double growth = (double) size / usualSize;
      Result result = new Result(name, "µs", micros, operation.sizeText(usualSize), usual);
      String target = "at most " + number(growth) + " times as long";
      results.add(growth > 1 ? result.target(target, micros <= growth * usual) : result);
    }
    return results;
  }

  private double time(Region region, Operation operation, int size) {
    try (Owned owned = new Owned()) {
      Operation.Site site = new Operation.Site(region.client, region.newClient, owned);
      return time(operation.setup().prepare(site, size));
    }
  }

  private double time(Runnable call) {
    double warmMicros = medianMicros(call, 1, effort.millis(200, 30));
    int batch = (int) Math.max(1, LEAST_SAMPLE_NANOS / (1e3 * warmMicros + 1));
    return medianMicros(call, batch, effort.millis(300, 40));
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
