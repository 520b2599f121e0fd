package io.tidemark.chaos.scenario;

import io.tidemark.chaos.plant.Plant;
import io.tidemark.chaos.plant.Plants;
import io.tidemark.chaos.world.Setup;
import io.tidemark.chaos.world.Store;
import io.tidemark.chaos.world.World;
import io.tidemark.stack.RedisOptions;
import io.tidemark.stack.Topology;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Every scenario, by name. */
public final class Scenarios {
  private static final Duration REPLICA_LAG = Duration.ofMillis(800);

  /** Those that run when none is named. */
  public static final List<Scenario> STANDARD =
      List.of(
          new Scenario("invalidator-kill", new Setup().twoInvalidators(), InvalidatorFaults::kill),
          new Scenario(
              "invalidator-freeze", new Setup().twoInvalidators(), InvalidatorFaults::freeze),
          new Scenario("kafka-kill", new Setup(), KafkaFaults::kill),
          new Scenario("kafka-freeze", new Setup(), KafkaFaults::freeze),
          new Scenario("kafka-history-lost", new Setup(), KafkaFaults::loseHistory),
          new Scenario("partitions-added", new Setup(), KafkaFaults::addPartitions),
          new Scenario("redis-kill", new Setup(), RedisFaults::killAndWipe),
          new Scenario("redis-freeze", new Setup(), RedisFaults::freeze),
          new Scenario("sentinel-failover", sentinel(), SentinelFaults::failOver),
          new Scenario("cluster-failover", replicatedCluster(), ClusterFaults::failOver),
          new Scenario("split-brain", sentinel().twoInvalidators(), SentinelFaults::splitBrain),
          new Scenario(
              "reshard",
              new Setup().redis(Topology.CLUSTER, RedisOptions.defaults()),
              ClusterFaults::reshard),
          new Scenario("redis-full", new Setup(), RedisFaults::fill),
          new Scenario("old-snapshot", new Setup(), RedisFaults::restoreOldSnapshot),
          new Scenario("pubsub-blackhole", eagerPurge().proxied(), NetworkFaults::timeCatchUp),
          new Scenario("client-pause", new Setup(), NetworkFaults::pauseClient),
          new Scenario(
              "log-trimmed",
              new Setup().setting("redis.maxLogSize=512KiB"),
              NetworkFaults::trimLog),
          new Scenario("region-cut", new Setup().proxied(), NetworkFaults::cutRegion),
          new Scenario("replica-lag", new Setup().lag(REPLICA_LAG, REPLICA_LAG), Scenarios::lag),
          new Scenario("outbox-crash", relayed(Store.Use.OUTBOX), DatabaseFaults::crashOutbox),
          new Scenario(
              "database-down", new Setup().store(Store.Use.LEDGER), DatabaseFaults::takeLedgerDown),
          new Scenario("cdc", relayed(Store.Use.CDC), DatabaseFaults::crashCdc),
          new Scenario("mixed", new Setup().proxied().twoInvalidators(), Mixed::run));

  /** Those that run only when named. */
  public static final List<Scenario> EXTRA =
      List.of(
          new Scenario("calm", eagerPurge(), world -> world.timeline().pass(500)),
          new Scenario(
              "calm-lag",
              new Setup().lag(REPLICA_LAG, REPLICA_LAG),
              world -> world.timeline().pass(500)),
          new Scenario(
              "recipe", new Setup().proxied().recipe(), NetworkFaults::swallowPubSub, true),
          new Scenario(
              "unstated-lag",
              new Setup().lag(REPLICA_LAG, Duration.ZERO),
              world -> world.timeline().pass(2_000),
              true),
          new Scenario("backlog", new Setup().idle().invalidatorOptions(), Backlog::run),
          new Scenario("soak", Soak.setup(), Soak::run));

  /** Both of those. */
  public static final List<Scenario> ALL =
      Stream.concat(STANDARD.stream(), EXTRA.stream()).toList();

  /** One for each planted bug, under the bug's name. */
  public static final List<Scenario> PLANTED = Plants.ALL.stream().map(Scenarios::with).toList();

  private Scenarios() {}

  private static Scenario with(Plant plant) {
    Scenario host =
        ALL.stream()
            .filter(scenario -> scenario.name().equals(plant.scenario()) && !scenario.faulty())
            .findAny()
            .orElseThrow(() -> new IllegalStateException(plant.name() + " needs a sound scenario"));
    return new Scenario(plant.name(), host.setup(), host.script(), true, plant);
  }

  /** By default the purge stays further behind than a poll, and so overtakes no store. */
  private static Setup eagerPurge() {
    return new Setup().setting("purge.delay=50ms");
  }

  private static Setup relayed(Store.Use use) {
    return new Setup().twoInvalidators().store(use).writePath(DatabaseFaults::sqlWrites);
  }

  private static Setup sentinel() {
    return new Setup().redis(Topology.SENTINEL, RedisOptions.defaults()).proxied();
  }

  private static Setup replicatedCluster() {
    RedisOptions options =
        RedisOptions.defaults().replicasPerPrimary(1).config("cluster-node-timeout 2000");
    return new Setup().redis(Topology.CLUSTER, options).proxied();
  }

  /** The lag counts towards {@code maxStaleness}, which only an outage can show. */
  private static void lag(World world) {
    // Pauses shorter than the lag put frames between an await's start and its end.
    for (int pause = 0; pause < 3; pause++) {
      world.timeline().pass(1_000);
      InvalidatorFaults.whileFrozen(world, () -> world.timeline().pass(400));
    }
    world.timeline().pass(1_000);
    InvalidatorFaults.freezeAll(world);
  }
}
