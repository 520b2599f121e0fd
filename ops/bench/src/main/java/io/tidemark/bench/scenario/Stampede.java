package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.Contender;
import io.tidemark.bench.contender.Recipe;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.TidemarkContender;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What a crowd of callers costs the source and each other, on a cold key and on a hot one. */
public final class Stampede implements Scenario {
  private static final int SLACK_MILLIS = 10;
  private static final Duration WARM_UP = Duration.ofSeconds(6);
  private static final List<Loader> LOADERS =
      List.of(
          new Loader("50ms", Duration.ofMillis(50), 9),
          new Loader("500ms", Duration.ofMillis(500), 5),
          new Loader("10s", Duration.ofSeconds(10), 3));

  private record Loader(String name, Duration time, int rounds) {}

  private record Entrant(ColdKey key, Samples loads, Samples p99) {
    Entrant(ColdKey key) {
      this(key, new Samples(), new Samples());
    }
  }

  @Override
  public String name() {
    return "stampede";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) {
    List<Result> results = new ArrayList<>();
    try (Contender ours = new TidemarkContender(servers);
        Contender recipe = new Recipe(servers.peerRedis());
        ColdKey ourKey = new ColdKey(ours);
        ColdKey theirKey = new ColdKey(recipe)) {
      progress.accept("warming up");
      warmUp(theirKey);
      warmUp(ourKey);
      for (Loader loader : LOADERS) {
        results.addAll(coldKey(loader, new Entrant(ourKey), new Entrant(theirKey), progress));
      }
    }
    try (Contender ours = new TidemarkContender(servers);
        Contender recipe = new Recipe(servers.peerRedis())) {
      progress.accept("a hot key, for " + HotKey.TTLS + " TTLs each");
      results.addAll(hotKey(ours, recipe));
    }
    return results;
  }

  private static void warmUp(ColdKey key) {
    long started = System.nanoTime();
    while (System.nanoTime() - started < WARM_UP.toNanos()) {
      key.stampede(Duration.ofMillis(5));
    }
  }

  private static List<Result> coldKey(
      Loader loader, Entrant ours, Entrant theirs, Consumer<String> progress) {
    for (Entrant entrant : Rounds.of(loader.rounds, List.of(ours, theirs))) {
      ColdKey.Outcome outcome = entrant.key.stampede(loader.time);
      entrant.loads.add(outcome.loads());
      entrant.p99.add(outcome.p99Millis());
      progress.accept(
          "%s, %s loader: loads %d, p99 %s ms"
              .formatted(
                  entrant.key.contender,
                  loader.name,
                  outcome.loads(),
                  number(outcome.p99Millis())));
    }
    String name = "stampede-" + loader.name;
    String peer = theirs.key.contender;
    return List.of(
        new Result(name + "-loads", "loads", ours.loads.max(), peer, theirs.loads.max())
            .target("exactly 1, in every round", ours.loads.max() == 1),
        new Result(name + "-p99", "ms", ours.p99.median(), peer, theirs.p99.median())
            .atMost((double) loader.time.toMillis() + SLACK_MILLIS));
  }

  private static List<Result> hotKey(Contender tidemark, Contender recipe) {
    HotKey.Outcome ours = new HotKey(tidemark).run();
    HotKey.Outcome theirs = new HotKey(recipe).run();
    String peer = recipe.name();
    return List.of(
        new Result("hot-key-waiting", "callers", ours.mostWaiting(), peer, theirs.mostWaiting())
            .target("only the refresher", ours.mostWaiting() <= 1),
        new Result("hot-key-loads", "loads", ours.loads(), peer, theirs.loads()));
  }
}
