package io.tidemark.invalidator.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.codahale.metrics.Counter;
import io.tidemark.Namespace;
import io.tidemark.event.EventCodec;
import io.tidemark.invalidator.metrics.Count;
import io.tidemark.invalidator.metrics.Counters;
import io.tidemark.invalidator.source.EventSink;
import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.DatabaseJob;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves one namespace's rows to Kafka, a batch to a transaction. */
public final class Relay extends DatabaseJob {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
  private static final int BATCH_ROWS = 1000;
  private static final int BATCH_BYTES = 4 << 20;

  /** Large events are left out and fetched one by one, or a batch could take a gigabyte. */
  private static final String CLAIM =
      """
      SELECT id, CASE WHEN octet_length(event) <= %d THEN event END
      FROM tidemark.outbox WHERE namespace = ?
      ORDER BY namespace, id LIMIT %d FOR UPDATE SKIP LOCKED"""
          .formatted(BATCH_BYTES / BATCH_ROWS, BATCH_ROWS);

  private static final String SET_ASIDE =
      """
      INSERT INTO tidemark.outbox_rejected (id, namespace, event, created_at, cause)
      SELECT id, namespace, event, created_at, ? FROM tidemark.outbox WHERE id = ?""";

  private record Row(long id, @Nullable String event) {}

  private final Namespace namespace;
  private final EventSink sink;
  private final boolean notified;
  private final int pollMillis;
  private final Counter relayed;
  private final Counter rejected;

  public Relay(
      Database database,
      OutboxSettings settings,
      Namespace namespace,
      EventSink sink,
      Counters counters) {
    super(database);
    this.namespace = namespace;
    this.sink = sink;
    this.notified = database.isPostgres();
    this.pollMillis = (int) settings.pollInterval().toMillis();
    this.relayed = counters.of(Count.OUTBOX_RELAYED);
    this.rejected = counters.of(Count.OUTBOX_REJECTED);
  }

  @Override
  protected void connected(Handle sql) {
    if (notified) {
      // Or a backlog that comes upon an empty table is sorted anew for every batch.
      sql.execute("SET enable_sort = off; SET plan_cache_mode = force_custom_plan");
      sql.execute("LISTEN tidemark_outbox");
    }
  }

  @Override
  protected void step(Handle sql) throws InterruptedException, SQLException {
    boolean more = sql.inTransaction(this::relayBatch);
    if (notified) {
      // Those that came during the batch end the wait at once. A negative time only clears them.
      sql.getConnection().unwrap(PGConnection.class).getNotifications(more ? -1 : pollMillis);
    } else if (!more) {
      Thread.sleep(pollMillis);
    }
  }

  /** Returns whether it may have left rows behind. */
  private boolean relayBatch(Handle sql) {
    List<Row> rows =
        sql.select(CLAIM, namespace.name())
            .map((row, context) -> new Row(row.getLong(1), row.getString(2)))
            .list();
    if (rows.isEmpty()) {
      return false;
    }
    List<byte[]> events = eventsOf(rows, sql);
    // Malformed ones too: whatever can be understood in them is invalidated.
    Map<Integer, String> refused = sink.publish(events);
    Long[] ids = new Long[events.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = rows.get(i).id;
      String cause =
          refused.getOrDefault(i, String.join("; ", EventCodec.decode(events.get(i)).problems()));
      if (!cause.isEmpty()) {
        sql.execute(SET_ASIDE, cause, ids[i]);
        rejected.inc();
        LOG.warn("Set row {} aside in tidemark.outbox_rejected: {}", ids[i], cause);
      }
    }
    sql.createUpdate("DELETE FROM tidemark.outbox WHERE id = ANY (?)")
        .bind(
            0,
            (position, statement, context) ->
                statement.setArray(position, sql.getConnection().createArrayOf("bigint", ids)))
        .execute();
    relayed.inc(ids.length - refused.size());
    return rows.size() == BATCH_ROWS || ids.length < rows.size();
  }

  /** Those of as many rows as fit in a batch. */
  private static List<byte[]> eventsOf(List<Row> rows, Handle sql) {
    List<byte[]> events = new ArrayList<>();
    for (int bytes = 0; events.size() < rows.size() && bytes < BATCH_BYTES; ) {
      Row row = rows.get(events.size());
      String event =
          row.event != null
              ? row.event
              : sql.select("SELECT event FROM tidemark.outbox WHERE id = ?", row.id)
                  .mapTo(String.class)
                  .one();
      events.add(event.getBytes(UTF_8));
      bytes += events.get(events.size() - 1).length;
    }
    return events;
  }

  @Override
  public void finish() {
    super.finish();
    sink.close();
  }
}
