package io.tidemark.invalidator.ledger;

import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.DatabaseJob;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Deletes what is older than the retention period, oldest first and in short transactions. */
public final class Retention extends DatabaseJob {
  private static final int CHUNK_ROWS = 2_000;
  private static final Duration MAX_REST = Duration.ofSeconds(5);

  /** An H2 file is there without anyone having asked for it, so it must not fill the disk. */
  private static final int MAX_H2_EVENTS = 100_000;

  private final Duration period;
  private final boolean capped;

  public Retention(Database database, Duration period) {
    super(database);
    this.period = period;
    this.capped = !database.isPostgres();
  }

  @Override
  protected void step(Handle sql) throws InterruptedException {
    database.inTurn(sql, this::deleteExpired);
    Thread.sleep(Collections.min(List.of(MAX_REST, period)).toMillis());
  }

  /** Returns how many rows it deleted. */
  private long deleteExpired(Handle sql) {
    OffsetDateTime cutoff = Columns.time(0).minus(period);
    List<String> namespaces =
        sql.select("SELECT DISTINCT namespace FROM tidemark_ledger.topic")
            .mapTo(String.class)
            .list();
    for (String namespace : capped ? namespaces : List.<String>of()) {
      cutoff = newestBeyondCap(sql, namespace).filter(cutoff::isBefore).orElse(cutoff);
    }
    long deleted = 0;
    for (String namespace : namespaces) {
      deleted += delete(sql, "event", "published_at", Map.of("namespace", namespace), cutoff);
    }
    deleted += delete(sql, "target", "published_at", Map.of(), cutoff);
    return deleted + delete(sql, "progress", "reported_at", Map.of(), cutoff);
  }

  private static long delete(
      Handle sql, String table, String time, Map<String, String> prefix, OffsetDateTime cutoff) {
    long deleted = 0;
    int chunk;
    do {
      chunk = deleteChunk(sql, table, time, prefix, cutoff);
      deleted += chunk;
    } while (chunk >= CHUNK_ROWS);
    return deleted;
  }

  private static Optional<OffsetDateTime> newestBeyondCap(Handle sql, String namespace) {
    long excess =
        sql.select("SELECT count(*) FROM tidemark_ledger.event WHERE namespace = ?", namespace)
                .mapTo(long.class)
                .one()
            - MAX_H2_EVENTS;
    return excess <= 0
        ? Optional.empty()
        : sql.select(
                "SELECT published_at FROM tidemark_ledger.event WHERE namespace = ? ORDER BY namespace, published_at LIMIT 1 OFFSET ?",
                namespace,
                excess - 1)
            .mapTo(OffsetDateTime.class)
            .findOne();
  }

  /** {@code prefix} is the column, if any, that comes before the time in the table's index. */
  private static int deleteChunk(
      Handle sql, String table, String time, Map<String, String> prefix, OffsetDateTime cutoff) {
    String column = String.join("", prefix.keySet());
    String rows =
        "FROM tidemark_ledger.%s WHERE %s%s <= :until"
            .formatted(table, column.isEmpty() ? "" : column + " = :" + column + " AND ", time);
    OffsetDateTime until =
        sql.createQuery(
                "SELECT %s %s ORDER BY %s%1$s LIMIT 1 OFFSET %d"
                    .formatted(time, rows, column.isEmpty() ? "" : column + ", ", CHUNK_ROWS))
            .bindMap(prefix)
            .bind("until", cutoff)
            .mapTo(OffsetDateTime.class)
            .findOne()
            .orElse(cutoff);
    return sql.createUpdate("DELETE " + rows).bindMap(prefix).bind("until", until).execute();
  }
}
