package io.tidemark.invalidator.ledger;

import static java.util.Objects.requireNonNull;

import io.tidemark.event.Progress;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The regions' reports. Each replica sends its own, and only the first to get further is kept. */
public final class ProgressRows implements Rows {
  private static final Logger LOG = LoggerFactory.getLogger(ProgressRows.class);
  private static final int OFFSET_BYTES = 300;
  private static final String REGION =
      """
      INSERT INTO tidemark_ledger.region (topic, name) SELECT :topic, :region
      WHERE NOT EXISTS (SELECT 1 FROM tidemark_ledger.region WHERE topic = :topic AND name = :region)""";
  private static final String ADVANCE =
      """
      INSERT INTO tidemark_ledger.progress (topic, kafka_partition, region, stage, next_offset, reported_at)
      SELECT :topic, :partition, :region, :stage, :offset, :time
      WHERE NOT EXISTS (
        SELECT 1 FROM tidemark_ledger.progress
        WHERE topic = :topic AND kafka_partition = :partition AND region = :region AND stage = :stage
          AND next_offset >= :offset)""";

  private record Reporter(String topicId, String region) {}

  private record Cursor(Reporter reporter, String stage, int partition) {}

  private record Advance(Cursor cursor, long offset, OffsetDateTime time) {}

  private final Map<Reporter, Integer> topicOf = new HashMap<>();
  private final Map<Cursor, Long> furthest = new HashMap<>();
  private final List<Advance> advances = new ArrayList<>();

  @Override
  public long add(ConsumerRecord<byte[], byte[]> record) {
    int before = advances.size();
    try {
      Progress report = record.value() == null ? null : Progress.decode(record.value());
      if (report != null && !report.topicId().isEmpty()) {
        Reporter reporter =
            new Reporter(
                requireNonNull(Columns.name(report.topicId())),
                requireNonNull(Columns.name(report.region())));
        topicOf.put(reporter, 0);
        add(reporter, "applied", report.applied(), Columns.time(record.timestamp()));
        add(reporter, "purged", report.purged(), Columns.time(record.timestamp()));
      }
    } catch (IOException e) {
      LOG.debug(
          "Ignored offset {} of {}, which is not a report", record.offset(), record.topic(), e);
    }
    return (advances.size() - before + 1L) * OFFSET_BYTES;
  }

  private void add(Reporter reporter, String stage, List<Long> offsets, OffsetDateTime time) {
    for (int partition = 0; partition < offsets.size(); partition++) {
      Cursor cursor = new Cursor(reporter, stage, partition);
      if (offsets.get(partition) > furthest.getOrDefault(cursor, 0L)) {
        furthest.put(cursor, offsets.get(partition));
        advances.add(new Advance(cursor, offsets.get(partition), time));
      }
    }
  }

  @Override
  public void addGap(int partition, long offset, long next) {
    // The next report covers the same events, with a later time.
  }

  @Override
  public void write(Handle sql, Topics topics, int progressTopic) {
    topicOf.replaceAll((reporter, unknown) -> topics.numberOf(sql, reporter.topicId));
    topicOf.forEach(
        (reporter, topic) ->
            sql.createUpdate(REGION)
                .bind("topic", topic)
                .bind("region", reporter.region)
                .execute());
    try (PreparedBatch batch = sql.prepareBatch(ADVANCE)) {
      for (Advance advance : advances) {
        batch
            .bind("topic", topicOf.get(advance.cursor.reporter))
            .bind("partition", advance.cursor.partition)
            .bind("region", advance.cursor.reporter.region)
            .bind("stage", advance.cursor.stage)
            .bind("offset", advance.offset)
            .bind("time", advance.time)
            .add();
      }
      batch.execute();
    }
  }
}
