package io.tidemark.bench.scenario;

import static io.tidemark.bench.contender.Subject.JETCACHE;
import static io.tidemark.bench.contender.Subject.RECIPE;
import static io.tidemark.bench.contender.Subject.REDISSON;
import static io.tidemark.bench.contender.Subject.TIDEMARK;
import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.KafkaHop;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Subject;
import io.tidemark.bench.contender.Subscriber;
import io.tidemark.bench.contender.TidemarkReader;
import io.tidemark.bench.contender.TidemarkWriter;
import io.tidemark.bench.contender.Writer;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Standings;
import io.tidemark.client.Tidemark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;

/**
 * The time from a writer's call until another instance's L1 no longer serves the key, at 1,000
 * events a second, each for a key that is cached.
 *
 * <p>Tidemark's writer knows only Kafka, so the reader's region is as far from it as any other. Its
 * clock stops when {@code awaitAsync} completes. That needs the receipt too, so it is never early.
 * The pub/sub peers share a Redis with their reader, so their figure holds within one region only.
 */
public final class Propagation implements Scenario {
  private static final int ROUNDS = 5;
  private static final int PER_SECOND = 1_000;
  private static final int WARM_UP_PER_SECOND = 2_000;
  private static final int CHECK_EVERY = 100;
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final String HOP = "one Kafka hop";
  private static final List<Subject> DIRECT = List.of(RECIPE, JETCACHE, REDISSON);

  /** Lets our purge end, so that it does not run in another contender's turn. */
  private static final Duration REST = Duration.ofSeconds(1);

  /** One way from a writer to a reader. */
  private interface Route {
    Histogram carry(List<String> keys, int perSecond) throws InterruptedException;
  }

  private record Entrant(String name, Route route, int warmUpSeconds, int events) {}

  private final Effort effort;

  public Propagation(Effort effort) {
    this.effort = effort;
  }

  @Override
  public String name() {
    return "propagation-p50";
  }

  @Override
  public List<String> aliases() {
    return List.of("propagation-p99");
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) throws InterruptedException {
    Standings p50 = new Standings();
    Standings p99 = new Standings();
    try (Owned owned = new Owned()) {
      int events = effort.pick(2_000, 1_000);
      int warmUpSeconds = effort.pick(36, 18); // The peers have no broker to warm up.
      List<Entrant> entrants = new ArrayList<>();
      entrants.add(new Entrant(Standings.OURS, ours(servers, owned), warmUpSeconds, events));
      entrants.add(new Entrant(HOP, hop(servers, owned), warmUpSeconds, events));
      for (Subject peer : effort.everyPeer() ? DIRECT : List.<Subject>of()) {
        entrants.add(
            new Entrant(peer.toString(), direct(peer, servers, owned), warmUpSeconds / 3, 1_000));
      }
      int next = 0;
      for (Entrant entrant : entrants) {
        for (int second = 0; second < entrant.warmUpSeconds; second++) {
          entrant.route.carry(Catalog.keys(next, WARM_UP_PER_SECOND), WARM_UP_PER_SECOND);
          next += WARM_UP_PER_SECOND;
          WarmUp.awaitIdleCores();
        }
        progress.accept(entrant.name + ": warm");
      }
      List<Entrant> turns = Rounds.of(1 + ROUNDS, entrants);
      for (int turn = 0; turn < turns.size(); turn++) {
        Entrant entrant = turns.get(turn);
        Time.sleep(REST);
        WarmUp.awaitIdleCores();
        Histogram nanos = entrant.route.carry(Catalog.keys(next, entrant.events), PER_SECOND);
        next += entrant.events;
        if (turn < entrants.size()) {
          continue; // Others' warm-ups have undone compiled code that the contenders share.
        }
        double median = Time.millis(nanos.getValueAtPercentile(50));
        double tail = Time.millis(nanos.getValueAtPercentile(99));
        p50.add(entrant.name, median);
        p99.add(entrant.name, tail);
        progress.accept(
            "%s: p50 %s ms, p99 %s ms".formatted(entrant.name, number(median), number(tail)));
      }
    }
    List<Result> results = new ArrayList<>();
    results.add(p50.cost("propagation-p50", "ms", List.of(HOP)).ratioAtLeast(0.4));
    results.add(p99.cost("propagation-p99", "ms", List.of(HOP)).ratioAtLeast(0.5));
    if (effort.everyPeer()) {
      results.add(p50.cost("propagation-one-region-p50", "ms", DIRECT));
      results.add(p99.cost("propagation-one-region-p99", "ms", DIRECT));
    }
    return results;
  }

  private static CacheSpec spec(Subject subject) {
    return CacheSpec.lasting(subject.cacheName(), 100_000);
  }

  private static Route ours(Servers servers, Owned owned) {
    // Not a tuning: it reads the clock on the thread that applied the event, as for the others.
    Tidemark.Builder builder =
        Tidemark.builder().redis(servers.tidemarkRedis()).executor(Runnable::run);
    TidemarkReader reader = owned.add(new TidemarkReader(builder, spec(TIDEMARK), new Catalog()));
    TidemarkWriter writer =
        owned.add(new TidemarkWriter(servers.newPublisher(), TIDEMARK.cacheName()));
    Arrivals arrivals = new Arrivals();
    return (keys, perSecond) -> {
      Catalog.fill(TIDEMARK, reader, keys);
      List<CompletableFuture<?>> checks = new ArrayList<>();
      Consumer<String> sender =
          key -> {
            CompletableFuture<Void> applied =
                writer
                    .invalidate(key)
                    .thenCompose(receipt -> reader.tidemark().awaitAsync(receipt, PATIENCE))
                    .thenRun(() -> arrivals.arrived(key));
            // At once, for a sample: the clock must not have stopped too soon.
            if (Integer.parseInt(key) % CHECK_EVERY == 0) {
              checks.add(
                  applied.thenRunAsync(
                      () -> Catalog.checkGone(TIDEMARK, reader, key), ForkJoinPool.commonPool()));
            }
          };
      Histogram nanos = arrivals.send(Standings.OURS, keys, perSecond, sender);
      try {
        checks.forEach(CompletableFuture::join);
      } catch (CompletionException e) {
        throw WrongResultException.orElse(e);
      }
      return nanos;
    };
  }

  private static Route hop(Servers servers, Owned owned) {
    Arrivals arrivals = new Arrivals();
    KafkaHop hop = owned.add(new KafkaHop(servers.kafka(), arrivals::arrived));
    return (keys, perSecond) -> arrivals.send(HOP, keys, perSecond, hop::send);
  }

  private static Route direct(Subject peer, Servers servers, Owned owned) {
    Arrivals arrivals = new Arrivals();
    Subscriber reader =
        (Subscriber) owned.add(peer.startReader(servers.peerRedis(), spec(peer), new Catalog()));
    reader.onDrop(arrivals::arrived);
    Writer writer = owned.add(peer.startWriter(servers, spec(peer)));
    return (keys, perSecond) -> {
      Catalog.fill(peer, reader, keys);
      Histogram nanos =
          arrivals.send(
              peer.toString(),
              keys,
              perSecond,
              key -> {
                var unused = writer.invalidate(key);
              });
      keys.forEach(key -> Catalog.checkGone(peer, reader, key));
      return nanos;
    };
  }
}
