package io.tidemark.bench.scenario;

import static io.tidemark.bench.report.Report.number;

import io.tidemark.Invalidation;
import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Servers;
import io.tidemark.bench.contender.Source;
import io.tidemark.bench.contender.TidemarkReader;
import io.tidemark.bench.report.Result;
import io.tidemark.bench.report.Samples;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.publisher.Outbox;
import io.tidemark.stack.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * From a commit in one region to a reader in another, and a backlog of rows, beside plain
 * publishing.
 */
public final class OutboxRelay implements Scenario {
  private static final String BASELINE = "publishing after the commit";
  private static final String TAG = "product:1";
  private static final int WARM_UP_WRITES = 4_000;
  private static final int WRITES = 2_000;
  private static final int ROUNDS = 3;
  private static final int ROWS = 200_000;
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String FILL =
      """
      INSERT INTO tidemark.outbox (namespace, event)
      SELECT '%s', format('{"tags":["row:%%s"],"id":"%%s"}', n, gen_random_uuid())
      FROM generate_series(1, %d) AS n"""
          .formatted(Servers.NAMESPACE, ROWS);

  private final Outbox outbox = Outbox.forNamespace(Servers.NAMESPACE);
  private final AtomicInteger version = new AtomicInteger();

  @Override
  public String name() {
    return "outbox";
  }

  @Override
  public List<Result> run(Servers servers, Consumer<String> progress) throws SQLException {
    Sql database = servers.startDatabase();
    database.run("CREATE TABLE product AS SELECT 0 AS version");
    servers.startOtherRegion(Servers.NAMESPACE, "outbox: {url: '" + database.url() + "'}");
    Source source = key -> new Source.Row("" + version.get(), List.of(TAG));
    Samples relayed = new Samples();
    Samples direct = new Samples();
    Samples drain = new Samples();
    Samples flood = new Samples();
    try (InvalidationPublisher publisher =
            InvalidationPublisher.builder()
                .kafka(servers.kafka())
                .namespace(Servers.NAMESPACE)
                .build();
        Reader reader =
            new TidemarkReader(servers.tidemarkRedis(), CacheSpec.lasting("products", 10), source);
        Connection transaction = database.begin()) {
      progress.accept("timing commits");
      for (int i = -WARM_UP_WRITES; i < WRITES; i++) {
        double throughOutbox = write(transaction, reader, true, publisher);
        double afterCommit = write(transaction, reader, false, publisher);
        if (i >= 0) {
          relayed.add(throughOutbox);
          direct.add(afterCommit);
        }
      }
      for (int round = 0; round < ROUNDS; round++) {
        double ours = drain(database, publisher);
        double theirs =
            Flood.publish(
                publisher, ROWS, row -> Invalidation.builder().tags("row:" + row).build());
        progress.accept("drained " + number(1e6 / ours) + " rows a second");
        drain.add(ours);
        flood.add(theirs);
      }
    }
    return List.of(
        new Result("outbox-p50", "ms", relayed.median(), BASELINE, direct.median()),
        new Result("outbox-p99", "ms", relayed.percentile(99), BASELINE, direct.percentile(99))
            .atMost(25),
        // The worst round: the first meets a table whose statistics say that it is empty.
        new Result("outbox-drain", "µs a row", drain.max(), "the publisher", flood.max())
            .target("20,000 rows a second", drain.max() <= 50));
  }

  /** Milliseconds from the call of {@code commit} until the reader returns the new value. */
  private double write(
      Connection transaction, Reader reader, boolean throughOutbox, InvalidationPublisher publisher)
      throws SQLException {
    try (Statement update = transaction.createStatement()) {
      update.execute("UPDATE product SET version = version + 1");
    }
    if (throughOutbox) {
      outbox.invalidateTags(transaction, TAG);
    }
    String old = reader.get("1");
    String next = "" + version.incrementAndGet();
    if (!reader.get("1").equals(old)) {
      throw new WrongResultException("Tidemark", "did not serve the old value from its cache");
    }
    long started = System.nanoTime();
    transaction.commit();
    if (!throughOutbox) {
      var unused = publisher.invalidateTags(TAG);
    }
    while (!reader.get("1").equals(next)) {
      if (System.nanoTime() - started > PATIENCE.toNanos()) {
        throw new WrongResultException("Tidemark", "lost an invalidation");
      }
      LockSupport.parkNanos(100_000);
    }
    return Time.millis(System.nanoTime() - started);
  }

  /** Microseconds for each row, from the commit of all of them until the last has been deleted. */
  private static double drain(Sql database, InvalidationPublisher publisher) throws SQLException {
    long before = publisher.invalidateTags("before").join().offset();
    database.run(FILL);
    long started = System.nanoTime();
    try (Connection connection = database.begin();
        Statement look = connection.createStatement()) {
      connection.setAutoCommit(true);
      while (look.executeQuery("SELECT id FROM tidemark.outbox ORDER BY id DESC LIMIT 1").next()) {
        Time.sleep(Duration.ofMillis(20));
      }
    }
    double micros = (System.nanoTime() - started) / 1e3 / ROWS;
    if (publisher.invalidateTags("after").join().offset() - before <= ROWS) {
      throw new WrongResultException("Tidemark", "deleted rows that it had not published");
    }
    return micros;
  }
}
