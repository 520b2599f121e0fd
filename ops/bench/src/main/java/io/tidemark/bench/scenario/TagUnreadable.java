package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.bench.contender.Contender;
import io.tidemark.bench.contender.Recipe;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.TidemarkContender;
import io.tidemark.bench.contender.TidemarkWriter;
import io.tidemark.bench.contender.Writer;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Samples;
import io.tidemark.bench.scenario.TaggedRows.Invalidation;
import io.tidemark.bench.scenario.TaggedRows.Tag;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * The time from a write service's call until another instance, which holds a huge tag in both
 * levels, serves none of it; and until the last of it has left Redis. No library has tags. A quick
 * run has a fifth of the entries, which lowers both ratios.
 */
public final class TagUnreadable implements Scenario {
  private static final Tag WARM_UP = new Tag("warm-up", 20_000);
  private static final Tag SMALL = new Tag("small", 10);
  private static final int SMALL_PER_ROUND = 30;

  /** Before each timed call, so that a large tag and a small one find the servers equally idle. */
  private static final Duration REST = Duration.ofMillis(10);

  private final Effort effort;
  private final Tag large;

  public TagUnreadable(Effort effort) {
    this.effort = effort;
    this.large = new Tag("large", effort.pick(1_000_000, 200_000));
  }

  @Override
  public String name() {
    return "tag-unreadable";
  }

  @Override
  public List<String> aliases() {
    return List.of("tag-purged");
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) throws InterruptedException {
    try (Entrant ours = new Entrant(new TidemarkContender(servers));
        Entrant recipe = new Entrant(new Recipe(servers.peerRedis()))) {
      progress.accept("warming up for a tag of " + number(large.size()) + " entries");
      try (Writer writer = new TidemarkWriter(servers.newPublisher(), "unread")) {
        Churn.warmUp(writer, effort.pick(15, 4));
      }
      ours.prepare();
      recipe.prepare();
      for (Entrant entrant : Rounds.of(effort.pick(3, 1), List.of(ours, recipe))) {
        progress.accept(entrant.takeTurn());
      }
      return results(ours, recipe);
    }
  }

  private List<Result> results(Entrant ours, Entrant recipe) {
    double millis = ours.unreadable.median();
    double small = ours.smallUnreadable.median();
    double smallP90 = ours.smallUnreadable.percentile(90);
    String peer = recipe.contender.name();
    return List.of(
        new Result(name(), "ms", millis, peer, recipe.unreadable.median()).ratioAtLeast(1_000),
        new Result("tag-unreadable-by-size", "ms", millis, "our tag of 10", small)
            .target("within its p90, " + number(smallP90) + " ms", millis <= smallP90),
        new Result("tag-of-10-unreadable", "ms", small, peer, recipe.smallUnreadable.median()),
        new Result("tag-purged", "ms", ours.purged.median(), peer, recipe.purged.median())
            .ratioAtLeast(2),
        new Result("purge-slowest-command", "ms", ours.slowest.max(), peer, recipe.slowest.max()));
  }

  private final class Entrant implements AutoCloseable {
    final Contender contender;
    final TaggedRows rows;
    final RedisProbe redis;
    final Samples unreadable = new Samples();
    final Samples smallUnreadable = new Samples();
    final Samples purged = new Samples();
    final Samples slowest = new Samples();

    Entrant(Contender contender) {
      this.contender = contender;
      this.rows = new TaggedRows(contender, large.size() + WARM_UP.size());
      this.redis = new RedisProbe(contender.redisUri());
    }

    /** Takes every process on the path through the JIT compiler, as a day's traffic would. */
    void prepare() throws InterruptedException {
      rows.readAll(WARM_UP);
      rows.change(WARM_UP);
      for (int i = 0; i < effort.pick(3_000, 1_000); i++) {
        contender.invalidateTag("unused:" + i % 10);
      }
      contender.awaitPurge();
    }

    String takeTurn() throws InterruptedException {
      rows.readAll(large); // Also proves that no row of the round before is served.
      if (redis.keyCount() < large.size()) {
        throw new WrongResultException(contender.name(), "did not store the whole tag in Redis");
      }
      for (int i = 0; i < SMALL_PER_ROUND; i++) {
        rows.readAll(SMALL);
        Time.sleep(REST);
        smallUnreadable.add(rows.change(SMALL).millisUntilUnreadable());
      }
      WarmUp.awaitIdleCores();
      redis.resetSlowLog();
      Time.sleep(REST);
      Invalidation invalidation = rows.change(large);
      double purgeMillis = Time.millis(contender.awaitPurge() - invalidation.startedAt());
      RedisProbe.Command command = redis.slowestCommand();
      if (!redis.keysContaining(TaggedRows.CACHE + ":" + large.name()).isEmpty()) {
        throw new WrongResultException(contender.name(), "left entries in Redis after its purge");
      }

      unreadable.add(invalidation.millisUntilUnreadable());
      purged.add(purgeMillis);
      slowest.add(command.millis());
      return "%s: unreadable in %s ms, purged in %s ms, slowest command %s ms (%s)"
          .formatted(
              contender.name(),
              number(invalidation.millisUntilUnreadable()),
              number(purgeMillis),
              number(command.millis()),
              command.name());
    }

    @Override
    public void close() {
      redis.close();
      contender.close();
    }
  }
}
