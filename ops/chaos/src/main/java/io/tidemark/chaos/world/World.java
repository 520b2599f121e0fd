package io.tidemark.chaos.world;

import static java.util.Objects.requireNonNull;

import io.tidemark.Namespace;
import io.tidemark.chaos.history.History;
import io.tidemark.chaos.history.Journal;
import io.tidemark.chaos.history.Span;
import io.tidemark.chaos.history.Write;
import io.tidemark.chaos.reader.Control;
import io.tidemark.chaos.reader.Plan;
import io.tidemark.chaos.reader.Plan.Subject;
import io.tidemark.chaos.reader.Status;
import io.tidemark.chaos.workload.Database;
import io.tidemark.chaos.workload.Rows;
import io.tidemark.chaos.workload.Writer;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.stack.Faults;
import io.tidemark.stack.InvalidatorProcess;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.RedisDeployment;
import io.tidemark.stack.Topology;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;

/** One scenario's two regions under load, in a namespace and on Redis servers of its own. */
public final class World implements AutoCloseable {
  /** Short, so that a fault of a few seconds outlasts it. */
  public static final Duration MAX_STALENESS = Duration.ofSeconds(2);

  public static final int PARTITIONS = 3;

  private final Owner owner = new Owner();
  private final Timeline timeline = new Timeline();
  private final Measurements measurements = new Measurements();
  private final Lab lab;
  private final Setup setup;
  private final Namespace namespace;
  private final long seed;
  private final @Nullable Duration length;
  private final Path dir;
  private final @Nullable Store store;
  private final Region eu;
  private final Region us;
  private final Writer writer;

  /**
   * What a scenario leaves to be judged and reported.
   *
   * @param unmet what was wrong with the recovery, if anything
   */
  public record Result(History history, List<Figure> figures, @Nullable String unmet) {}

  public World(Lab lab, String name, Setup setup, long seed, @Nullable Duration length) {
    this.length = length;
    this.lab = lab;
    this.setup = setup;
    this.namespace = new Namespace(name);
    this.seed = seed;
    this.dir = lab.dir.resolve(name);
    try {
      createTopic();
      store = setup.store == null ? null : new Store(setup.store, dir, lab, owner);
      us =
          new Region(
              owner.own(RedisDeployment.start(dir.resolve("us"), Topology.STANDALONE)),
              lab.readers.subList(2, 3),
              owner);
      startInvalidators("us", us, 1, lab.kafka.bootstrap(), null);
      eu =
          new Region(
              owner.own(RedisDeployment.start(dir.resolve("eu"), setup.topology, setup.redis)),
              lab.readers.subList(0, 2),
              owner);
      startInvalidators("eu", eu, setup.invalidators, lab.euToKafka.address(), store);
      Path database = dir.resolve("database");
      owner.own(database.toFile()::delete);
      writer = owner.own(new Writer(new Database(database), setup.writePath.apply(this), seed));
      openInstances(database);
    } catch (RuntimeException e) {
      owner.close();
      throw e;
    }
    if (setup.busy) {
      controls().forEach(Control::startReading);
      writer.start();
      timeline.note("readers and the writer are running");
      timeline.pass(1_000);
    }
  }

  public void createTopic() {
    NewTopic topic = new NewTopic(namespace.topic(), Optional.of(PARTITIONS), Optional.empty());
    lab.admin.createTopics(List.of(topic)).all().toCompletionStage().toCompletableFuture().join();
  }

  private void startInvalidators(
      String name, Region region, int count, String kafka, @Nullable Store database) {
    List<String> options = new ArrayList<>(setup.invalidatorOptions);
    options.addAll(lab.invalidatorOptions);
    options.add("-Ddw.sourceLag=" + setup.sourceLag.toMillis() + "ms");
    if (database != null) {
      options.add(database.section());
    }
    for (int side = 0; side < count && setup.subject == Subject.TIDEMARK; side++) {
      region.invalidators.add(
          owner.own(
              InvalidatorProcess.startWithoutWaiting(
                  dir.resolve(name),
                  name,
                  namespace.name(),
                  kafka,
                  region.address(side),
                  options.toArray(String[]::new))));
    }
  }

  private void openInstances(Path database) {
    SplittableRandom seeds = new SplittableRandom(seed);
    List<Runnable> openings = new ArrayList<>();
    for (Region region : List.of(us, eu)) {
      region.invalidators.forEach(InvalidatorProcess::awaitReady);
      for (int side = 0; side < region.readers().size(); side++) {
        Lab.Reader reader = region.readers().get(side);
        Plan plan =
            new Plan(
                reader.name(),
                setup.subject,
                region.address(side),
                namespace.name(),
                database.toString(),
                seeds.nextLong(),
                MAX_STALENESS.toMillis(),
                setup.ttl.toMillis(),
                setup.replicaLag.toMillis(),
                /* starter= */ region.equals(eu) && setup.subject == Subject.TIDEMARK,
                /* smallL1= */ side == 1,
                awaits(reader));
        openings.add(() -> reader.control().open(plan));
      }
    }
    // Until a new log is one lag old, nothing that a replica returns can be shared.
    timeline.pass(setup.sourceLag.toMillis());
    CompletableFuture.allOf(
            openings.stream()
                .map(open -> CompletableFuture.runAsync(open, task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new))
        .join();
  }

  private boolean awaits(Lab.Reader reader) {
    return !reader.name().equals(lab.readers.get(0).name());
  }

  public Timeline timeline() {
    return timeline;
  }

  public Measurements measurements() {
    return measurements;
  }

  public Namespace namespace() {
    return namespace;
  }

  public Path dir() {
    return dir;
  }

  public Store store() {
    return requireNonNull(store, "this scenario has no database");
  }

  public long seed() {
    return seed;
  }

  /** How long to run, for a scenario that has no natural end. */
  public Duration lengthOr(Duration usual) {
    return length != null ? length : usual;
  }

  public Writer writer() {
    return writer;
  }

  /** For events that name no row. */
  public InvalidationPublisher newPublisher() {
    return InvalidationPublisher.builder()
        .kafka(kafka().bootstrap())
        .namespace(namespace.name())
        .build();
  }

  public Region eu() {
    return eu;
  }

  public Region us() {
    return us;
  }

  public KafkaBroker kafka() {
    return lab.kafka;
  }

  public Admin admin() {
    return lab.admin;
  }

  public Faults euToKafka() {
    return lab.euToKafka.faults();
  }

  /**
   * Lets a fault last until {@code eu} is blind, and for long enough after that for G3 and G5 to be
   * put to the test. An instance starts in the middle of it.
   */
  public void outlastMaxStaleness() {
    long end = System.nanoTime() + MAX_STALENESS.multipliedBy(9).dividedBy(4).toNanos();
    awaitStatus("eu is blind", eu.readers(), Status::blind);
    admitNewcomer();
    timeline.pass(Duration.ofNanos(end - System.nanoTime()).toMillis());
  }

  /**
   * For between two faults that each drop everything. It reads the dormant rows written so far,
   * before the next fault can hide a loss, and caches the others again for that fault to test.
   */
  public void revisitDormantRows() {
    eu.readers().forEach(reader -> reader.control().revisitDormant(writer.nextDormantRow()));
  }

  public void admitNewcomer() {
    eu.readers().get(1).control().admitNewcomer();
    timeline.note("a new instance in eu has started and answered");
  }

  /** Waits until every instance says that it has all the writes so far, and awaits work. */
  public void awaitRecovery() {
    int version = writer.latestVersion();
    awaitCaughtUp(lab.readers);
    if (setup.busy && setup.subject == Subject.TIDEMARK) {
      awaitStatus(
          "await returns for a new write",
          lab.readers.stream().filter(this::awaits).toList(),
          status -> status.awaitedVersion() > version);
    }
  }

  public void awaitCaughtUp(List<Lab.Reader> readers) {
    long now = System.nanoTime();
    if (setup.subject == Subject.RECIPE) {
      timeline.pass(MAX_STALENESS.toMillis());
    } else {
      awaitStatus(
          readers.stream().map(Lab.Reader::name).toList() + " have caught up",
          readers,
          status -> !status.blind() && status.appliedUpTo() > now);
    }
  }

  private void awaitStatus(String fact, List<Lab.Reader> readers, Predicate<Status> holds) {
    timeline.await(
        fact, () -> readers.stream().allMatch(reader -> holds.test(reader.control().status())));
  }

  /** Checks that the system has recovered, stops the load, audits every row and collects it all. */
  public Result finish() {
    awaitRecovery();
    int recovered = writer.latestVersion();
    timeline.pass(setup.busy ? 500 : 0);
    List<Write> writes = writer.finish();
    timeline.pass(Math.max(setup.sourceLag.toMillis(), setup.replicaLag.toMillis()));
    awaitCaughtUp(lab.readers);
    controls().forEach(Control::stopReading);
    double survivors = audit(writes);
    String unmet = null;
    if (setup.busy && setup.subject == Subject.TIDEMARK) {
      try {
        confirmSharing(writes.subList(recovered, writes.size()));
      } catch (ScenarioFailure e) {
        // Readers who keep stale values store no new ones, so the checker may know the cause.
        unmet = e.getMessage();
      }
    }
    List<Journal> journals =
        controls().stream().flatMap(control -> Arrays.stream(control.finish())).toList();
    History history =
        new History(
            new Span(timeline.start, System.nanoTime()),
            MAX_STALENESS,
            setup.sourceLag,
            writes,
            journals,
            List.copyOf(timeline.notes),
            List.copyOf(timeline.pauses));
    return new Result(history, measurements.take(history, survivors), unmet);
  }

  /**
   * New instances go first and load nothing, or a stale entry in L2 could be replaced unseen.
   *
   * @return the share of never-written rows that {@code eu}'s L2 still has
   */
  private double audit(List<Write> writes) {
    int[] written = rowsOf(writes).toArray();
    int[] paged = rowsOf(writes).filter(row -> Rows.kindOf(row) != Rows.DORMANT).toArray();
    int[] still = Rows.of(Rows.STILL).stream().mapToInt(row -> row).toArray();
    int survivors = eu.readers().get(0).control().auditL2(still);
    for (Region region : List.of(eu, us)) {
      region.readers().get(0).control().auditL2(written);
    }
    controls().forEach(control -> control.audit(paged));
    timeline.note("every instance is audited");
    return survivors / (double) still.length;
  }

  /** The running instances have had to load these rows since recovery, and so to store them. */
  private void confirmSharing(List<Write> sinceRecovery) {
    int[] rows = rowsOf(sinceRecovery).filter(row -> Rows.kindOf(row) != Rows.PROBE).toArray();
    int shared = eu.readers().get(0).control().auditL2(rows);
    timeline.confirm(
        shared > rows.length * 0.9,
        "L2 in eu hits again (%d of %d rows written since recovery)"
            .formatted(shared, rows.length));
  }

  private static IntStream rowsOf(List<Write> writes) {
    return writes.stream()
        .flatMapToInt(write -> IntStream.range(write.firstRow(), write.firstRow() + write.rows()))
        .distinct();
  }

  private List<Control> controls() {
    return lab.readers.stream().map(Lab.Reader::control).toList();
  }

  @Override
  public void close() {
    owner.close();
  }
}
