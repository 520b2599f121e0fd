package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.TidemarkWriter;
import io.tidemark.bench.report.Result;
import io.tidemark.client.Tidemark;
import io.tidemark.publisher.InvalidationPublisher;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/**
 * The median time of every {@link Operation} from one thread, on standalone Redis and on Cluster.
 *
 * <p>At its usual size, an operation stands beside a bare {@code PING}, and on Cluster beside its
 * standalone time. At another size it stands beside the usual one, and may take as many times
 * longer as the job is larger.
 */
public final class Operations implements Scenario {

  private record Region(
      String name,
      Tidemark client,
      Supplier<Tidemark> newClient,
      InvalidationPublisher publisher) {}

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
        WarmUp.awaitIdleCores();
      }
      double ping = Calls.micros(owned.add(new RedisProbe(servers.peerRedis()))::ping, effort);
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
    return new Region(name, owned.add(newClient.get()), newClient, publisher);
  }

  private List<Result> series(
      Region region, Operation operation, String baselineName, double baseline) {
    int usualSize = operation.sizes().get(0);
    List<Result> results = new ArrayList<>();
    WarmUp.awaitIdleCores();
    Iterator<Double> times =
        Rounds.medians(
                operation.sizes().stream()
                    .<DoubleSupplier>map(size -> () -> time(region, operation, size))
                    .toList())
            .iterator();
    for (int size : operation.sizes()) {
      String name = operation.label(size) + ", " + region.name;
      double micros = times.next();
      if (size == usualSize) {
        results.add(new Result(name, "µs", micros, baselineName, baseline));
        continue;
      }
      double usual = results.get(0).ours();
      double growth = (double) size / usualSize;
      Result result = new Result(name, "µs", micros, operation.sizeText(usualSize), usual);
      results.add(growth > 1 ? result.atMostTimesAsLong(growth) : result);
    }
    return results;
  }

  private double time(Region region, Operation operation, int size) {
    try (Owned owned = new Owned()) {
      Operation.Site site =
          new Operation.Site(region.client, region.newClient, region.publisher, owned);
      return Calls.micros(operation.setup().prepare(site, size), effort);
    }
  }
}
