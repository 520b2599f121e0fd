package io.tidemark.invalidator.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.invalidator.ledger.Page.Entry;
import io.tidemark.invalidator.ledger.Query.Cursor;
import io.tidemark.invalidator.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Searches the ledger. Each search has a connection of its own. */
public record Ledger(Database database) {
  /** A page of very large events ends early. */
  private static final int PAGE_CHARS = 2 << 20;

  private static final int FETCH_ROWS = 16;

  public Page search(Query query) {
    Map<String, Object> values = new HashMap<>();
    String select = select(query, values);
    try (Handle connection = database.open()) {
      // Only in a transaction does the driver fetch a few rows at a time.
      return connection.inTransaction(
          sql ->
              sql.createQuery(select)
                  .bindMap(values)
                  .setFetchSize(FETCH_ROWS)
                  .scanResultSet(
                      (rows, context) -> {
                        RegionTimes times = new RegionTimes();
                        Page page = page(rows.get(), query.limit(), times);
                        times.fill(sql);
                        return page;
                      }));
    }
  }

  /** Table {@code o} is the one whose index gives the order. */
  private static String select(Query query, Map<String, Object> values) {
    String o = query.target() == null ? "e" : "t";
    List<String> conditions = new ArrayList<>();
    Conditions where =
        (condition, name, value) -> {
          if (value != null) {
            conditions.add(condition);
            values.put(name, value);
          }
        };
    where.add("e.namespace = :namespace", "namespace", query.namespace().name());
    where.add(
        "t.hash = :hash",
        "hash",
        query.target() == null ? null : Columns.hash(query.namespace(), query.target()));
    where.add("e.id = :id", "id", Columns.name(query.id()));
    where.add("e.source = :source", "source", Columns.name(query.source()));
    where.add(o + ".published_at >= :from", "from", query.from());
    where.add(o + ".published_at < :to", "to", query.to());
    if (query.malformedOnly()) {
      conditions.add("e.problem IS NOT NULL");
    }
    String place =
        "%s.published_at, %1$s.topic, %1$s.kafka_partition, %1$s.kafka_offset".formatted(o);
    Cursor after = query.after();
    if (after != null) {
      where.add(o + ".published_at <= :time", "time", Instant.ofEpochMilli(after.millis()));
      conditions.add("(" + place + ") < (:time, :topic, :partition, :offset)");
      values.putAll(
          Map.of("topic", after.topic(), "partition", after.partition(), "offset", after.offset()));
    }
    String tables =
        query.target() == null
            ? "tidemark_ledger.event e"
            : """
              tidemark_ledger.target t JOIN tidemark_ledger.event e
                ON e.published_at = t.published_at AND e.topic = t.topic
                AND e.kafka_partition = t.kafka_partition AND e.kafka_offset = t.kafka_offset""";
    String order = (query.target() == null ? "e.namespace, " : "t.hash, ") + place;
    return """
        SELECT e.*,
          (SELECT cluster FROM tidemark_ledger.topic WHERE id = e.topic) AS cluster,
          (SELECT kafka_id FROM tidemark_ledger.topic WHERE id = e.topic) AS kafka_id
        FROM %s WHERE %s ORDER BY %s DESC LIMIT %d"""
        .formatted(
            tables,
            String.join(" AND ", conditions),
            order.replace(",", " DESC,"),
            query.limit() + 1);
  }

  private interface Conditions {
    void add(String condition, String name, @Nullable Object value);
  }

  private static Page page(ResultSet row, int limit, RegionTimes times) throws SQLException {
    List<Entry> entries = new ArrayList<>();
    Cursor last = null;
    for (long chars = 0; row.next(); ) {
      if (entries.size() == limit || chars > PAGE_CHARS) {
        return new Page(entries, String.valueOf(last));
      }
      Instant time = row.getObject("published_at", OffsetDateTime.class).toInstant();
      last =
          new Cursor(
              time.toEpochMilli(),
              row.getInt("topic"),
              row.getInt("kafka_partition"),
              row.getLong("kafka_offset"));
      byte[] payload = row.getBytes("payload");
      Entry entry =
          new Entry(
              time,
              row.getString("id"),
              row.getString("source"),
              row.getString("reason"),
              row.getString("targets"),
              new Page.Position(
                  row.getString("cluster"),
                  row.getString("kafka_id"),
                  last.partition(),
                  last.offset()),
              times.of(last),
              row.getString("problem"),
              payload == null ? null : new String(payload, UTF_8));
      entries.add(entry);
      chars += entry.targets().length() + (payload == null ? 0 : payload.length);
    }
    return new Page(entries, null);
  }
}
