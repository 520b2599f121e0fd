package io.tidemark.chaos.scenario;

import io.tidemark.chaos.history.Span;
import io.tidemark.chaos.workload.SqlWriter;
import io.tidemark.chaos.workload.SqlWrites;
import io.tidemark.chaos.workload.TopicWatch;
import io.tidemark.chaos.workload.WritePath;
import io.tidemark.chaos.world.Figure;
import io.tidemark.chaos.world.Store;
import io.tidemark.chaos.world.Timeline;
import io.tidemark.chaos.world.World;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.JavaServer;
import io.tidemark.stack.Server;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** Writers, relays and databases that die between a commit and its event. */
final class DatabaseFaults {

  private DatabaseFaults() {}

  static WritePath sqlWrites(World world) {
    Store store = world.store();
    TopicWatch topic = new TopicWatch(world.kafka().bootstrap(), world.namespace());
    // The outbox has to exist, and CDC's first, wide events must not drop what is cached later.
    world.eu().invalidators().forEach(InvalidatorProcess::awaitReady);
    if (store.use() == Store.Use.CDC) {
      world
          .timeline()
          .await(
              "each table's topic is followed", () -> topic.widened() >= SqlWriter.TABLES.size());
      world.timeline().pass(2_000); // Each is published twice.
    }
    JavaServer writer =
        JavaServer.start(
            world.dir(), "writer", SqlWriter.class, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    return new SqlWrites(
        writer,
        store.sql().url(),
        store.use() == Store.Use.OUTBOX ? world.namespace().name() : "",
        topic);
  }

  static void crashOutbox(World world) {
    SqlWrites writes = (SqlWrites) world.writer().path();
    List<InvalidatorProcess> relays = world.eu().invalidators();
    killAtRandom(world, List.of(writes.writer(), relays.get(0), writes.writer(), relays.get(1)));
    world.timeline().during("PostgreSQL crashes", world.store().postgres()::crash);
    world.store().postgres().restart();
    judgeAttempts(world, writes);
  }

  static void crashCdc(World world) {
    SqlWrites writes = (SqlWrites) world.writer().path();
    List<InvalidatorProcess> relays = world.eu().invalidators();
    int widened = writes.topic().widened();
    killAtRandom(
        world, List.of(writes.writer(), relays.get(0), world.store().debezium(), relays.get(1)));
    judgeAttempts(world, writes);
    world
        .timeline()
        .confirm(writes.topic().widened() == widened, "no wider invalidation hid a loss");
  }

  /** The ledger's, while writers publish for themselves. */
  static void takeLedgerDown(World world) {
    Timeline timeline = world.timeline();
    timeline.pass(2_000);
    Span calm = timeline.during("no fault", () -> timeline.pass(2_000));
    world.store().postgres().crash();
    Span down = timeline.during("the ledger's database is down", () -> timeline.pass(2_000));
    timeline.during(
        "the only invalidator restarts without it",
        world.eu().invalidators().get(0)::restartWithoutWaiting);
    world.awaitRecovery();
    world.store().postgres().restart();

    for (int partition = 0; partition < World.PARTITIONS; partition++) {
      TopicPartition asked = new TopicPartition(world.namespace().topic(), partition);
      long end =
          world
              .admin()
              .listOffsets(Map.of(asked, OffsetSpec.latest()))
              .partitionResult(asked)
              .toCompletionStage()
              .toCompletableFuture()
              .join()
              .offset();
      String rows =
          "tidemark_ledger.event WHERE kafka_partition = %d AND kafka_offset < %d"
              .formatted(partition, end);
      timeline.await(
          "the ledger has all %d records of partition %d".formatted(end, partition),
          () ->
              world
                      .store()
                      .sql()
                      .count("(SELECT DISTINCT kafka_offset FROM " + rows + ") AS offsets")
                  == end);
      timeline.confirm(world.store().sql().count(rows) == end, "and none twice");
    }
    world.measurements().longestGap("Longest gap, ledger recording", 250, List.of(calm));
    world.measurements().longestGap("Longest gap, ledger's database down", 250, List.of(down));
  }

  private static void killAtRandom(World world, List<Server> victims) {
    SplittableRandom random = new SplittableRandom(world.seed());
    for (Server victim : victims) {
      world.timeline().pass(random.nextInt(300, 1_500));
      world.timeline().during(victim + " is killed, and starts again", victim::restart);
    }
  }

  /**
   * That nothing is lost is judged later, when every write must have been acknowledged and applied.
   */
  private static void judgeAttempts(World world, SqlWrites writes) {
    world.awaitRecovery();
    Set<String> uncommitted = new HashSet<>(writes.topic().attemptsPublished());
    for (String table : SqlWriter.TABLES) {
      world
          .store()
          .sql()
          .run("SELECT version || ':' || attempt FROM " + table)
          .forEach(uncommitted::remove);
    }
    Timeline timeline = world.timeline();
    timeline.confirm(
        writes.rolledBack() > 0 && writes.cutShort() > 0,
        "%d transactions were rolled back, and %d cut short"
            .formatted(writes.rolledBack(), writes.cutShort()));
    timeline.confirm(uncommitted.isEmpty(), "no event without its commit: " + uncommitted);
    world
        .measurements()
        .add(Figure.of("Events published twice", writes.topic().repeats(), "events"));
  }
}
