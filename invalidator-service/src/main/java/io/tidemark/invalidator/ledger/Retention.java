package io.tidemark.invalidator.ledger;

import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.DatabaseJob;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Deletes what is older than the retention period, oldest first and in short transactions. */
public final class Retention extends DatabaseJob {
  private static final int CHUNK_ROWS = 10_000;
  private static final Duration MAX_REST = Duration.ofSeconds(10);

  private final Duration period;

  public Retention(Database database, Duration period) {
    super(database);
    this.period = period;
  }

  @Override
  protected void step(Handle sql) throws InterruptedException {
    OffsetDateTime cutoff = Columns.time(0).minus(period);
    int deleted = 0;
    for (String namespace :
        sql.select("SELECT DISTINCT namespace FROM tidemark_ledger.topic")
            .mapTo(String.class)
            .list()) {
      deleted += deleteChunk(sql, "event", "published_at", Map.of("namespace", namespace), cutoff);
    }
    deleted += deleteChunk(sql, "target", "published_at", Map.of(), cutoff);
    deleted += deleteChunk(sql, "progress", "reported_at", Map.of(), cutoff);
    if (deleted < CHUNK_ROWS) {
      Thread.sleep(Collections.min(List.of(MAX_REST, period)).toMillis());
    }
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
