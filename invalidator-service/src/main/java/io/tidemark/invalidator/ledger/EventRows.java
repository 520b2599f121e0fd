package io.tidemark.invalidator.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.codahale.metrics.Counter;
import io.tidemark.Invalidation;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Events, and the index of their targets. Plain JDBC batches, since this is the ledger's hot path.
 */
public final class EventRows implements Rows {
  private static final Logger LOG = LoggerFactory.getLogger(EventRows.class);
  private static final int MAX_PAYLOAD_BYTES = 64 * 1024;
  private static final int ROW_BYTES = 300;

  /** The driver keeps a batch's parameters, at many times their size, until it is sent. */
  private static final int MAX_BATCH_ROWS = 8192;

  private static final String EVENT =
      """
      INSERT INTO tidemark_ledger.event (published_at, topic, kafka_partition, kafka_offset,
        namespace, id, source, reason, targets, problem, payload)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";
  private static final String TARGET =
      """
      INSERT INTO tidemark_ledger.target (published_at, topic, kafka_partition, kafka_offset, hash)
      VALUES (?, ?, ?, ?, ?)""";

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Row(
      OffsetDateTime time,
      int partition,
      long offset,
      DecodedEvent event,
      byte @Nullable [] payload) {}

  private final Counter recorded;
  private final List<Row> rows = new ArrayList<>();

  public EventRows(Counter recorded) {
    this.recorded = recorded;
  }

  @Override
  public long add(ConsumerRecord<byte[], byte[]> record) {
    byte[] value = record.value();
    DecodedEvent event = EventCodec.decode(value);
    if (event.isCanary()) {
      return 0;
    }
    byte[] payload =
        value == null || event.problems().isEmpty()
            ? null
            : Arrays.copyOf(value, Math.min(value.length, MAX_PAYLOAD_BYTES));
    rows.add(
        new Row(
            Columns.time(record.timestamp()), record.partition(), record.offset(), event, payload));
    return record.serializedValueSize() + (event.targets().size() + 1L) * ROW_BYTES;
  }

  @Override
  public void addGap(int partition, long offset, long next) {
    String problem =
        "records are missing here: Kafka no longer had offset %d, and the ledger went on at %d"
            .formatted(offset, next);
    rows.add(
        new Row(
            Columns.time(0),
            partition,
            offset,
            new DecodedEvent(List.of(), null, null, null, List.of(problem), null, true),
            null));
    LOG.warn("In partition {}, {}", partition, problem);
  }

  @Override
  public void write(Handle sql, Topics topics, int topic) throws SQLException {
    try (PreparedStatement events = sql.getConnection().prepareStatement(EVENT);
        PreparedStatement targets = sql.getConnection().prepareStatement(TARGET)) {
      int indexed = 0;
      for (Row row : rows) {
        DecodedEvent event = row.event;
        setPlace(events, row, topic);
        events.setString(5, topics.namespace().name());
        events.setString(6, Columns.name(event.id()));
        events.setString(7, Columns.name(event.source()));
        events.setString(8, Columns.text(event.reason(), Invalidation.MAX_REASON_BYTES));
        events.setString(9, new String(EventCodec.encode(event.targets()), UTF_8));
        events.setString(
            10, event.problems().isEmpty() ? null : String.join("; ", event.problems()));
        events.setBytes(11, row.payload);
        events.addBatch();
        setPlace(targets, row, topic);
        for (long hash :
            event.targets().stream()
                .mapToLong(target -> Columns.hash(topics.namespace(), target))
                .distinct()
                .toArray()) {
          targets.setLong(5, hash);
          targets.addBatch();
          if (++indexed % MAX_BATCH_ROWS == 0) {
            targets.executeBatch();
          }
        }
      }
      events.executeBatch();
      targets.executeBatch();
    }
    sql.afterCommit(() -> recorded.inc(rows.size()));
  }

  private static void setPlace(PreparedStatement insert, Row row, int topic) throws SQLException {
    insert.setObject(1, row.time);
    insert.setInt(2, topic);
    insert.setInt(3, row.partition);
    insert.setLong(4, row.offset);
  }
}
