package io.tidemark.invalidator.ledger;

import io.tidemark.invalidator.ledger.Page.Times;
import io.tidemark.invalidator.ledger.Query.Cursor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** When each region applied and purged the events of one page, in one query. */
final class RegionTimes {
  private static final String FIRST_REPORT =
      """
      (SELECT reported_at FROM tidemark_ledger.progress p
       WHERE p.topic = e.topic AND p.kafka_partition = e.kafka_partition AND p.region = r.name
         AND p.stage = '%s' AND p.next_offset > e.kafka_offset
       ORDER BY p.topic, p.kafka_partition, p.region, p.stage, p.next_offset LIMIT 1)""";
  private static final String SELECT =
      """
      SELECT e.n, r.name, %s, %s
      FROM (VALUES %s) AS e (n, topic, kafka_partition, kafka_offset)
      JOIN tidemark_ledger.region r ON r.topic = e.topic""";

  private final List<Map<String, Times>> results = new ArrayList<>();
  private final StringJoiner events = new StringJoiner(", ");

  /** The map stays empty until {@link #fill}. */
  Map<String, Times> of(Cursor event) {
    events.add(
        "("
            + results.size()
            + ", "
            + event.topic()
            + ", "
            + event.partition()
            + ", "
            + event.offset()
            + ")");
    Map<String, Times> regions = new TreeMap<>();
    results.add(regions);
    return regions;
  }

  void fill(Handle sql) {
    if (!results.isEmpty()) {
      sql.createQuery(
              SELECT.formatted(
                  FIRST_REPORT.formatted("applied"), FIRST_REPORT.formatted("purged"), events))
          .reduceResultSet(
              results,
              (all, row, context) -> {
                all.get(row.getInt(1))
                    .put(row.getString(2), new Times(instant(row, 3), instant(row, 4)));
                return all;
              });
    }
  }

  private static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }
}
