package io.tidemark.invalidator.ledger;

import io.tidemark.Namespace;
import io.tidemark.invalidator.source.Checkpoint;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The table of topics, for one namespace in one cluster. */
public record Topics(Namespace namespace, String cluster) {
  /** Our number for the topic. If a rival adds it at the same moment, this throws. */
  int numberOf(Handle sql, String kafkaId) {
    Optional<Integer> known =
        sql.select("SELECT id FROM tidemark_ledger.topic WHERE kafka_id = ?", kafkaId)
            .mapTo(int.class)
            .findOne();
    if (known.isPresent()) {
      return known.get();
    }
    sql.execute(
        "INSERT INTO tidemark_ledger.topic (kafka_id, namespace, cluster) VALUES (?, ?, ?)",
        kafkaId,
        namespace.name(),
        cluster);
    return numberOf(sql, kafkaId);
  }

  /**
   * How far the ledger has read. A topic that it has not seen before is read from {@code start}.
   */
  static Checkpoint checkpoint(Handle sql, int topic, Checkpoint start) {
    sql.execute(
        "UPDATE tidemark_ledger.topic SET read_up_to = ? WHERE id = ? AND read_up_to IS NULL",
        start.encode(),
        topic);
    return Checkpoint.decode(
        ByteBuffer.wrap(
            sql.select("SELECT read_up_to FROM tidemark_ledger.topic WHERE id = ?", topic)
                .mapTo(byte[].class)
                .one()));
  }

  /** False if another replica has moved it first. */
  static boolean advance(Handle sql, int topic, Checkpoint from, Checkpoint to) {
    return sql.execute(
            "UPDATE tidemark_ledger.topic SET read_up_to = ? WHERE id = ? AND read_up_to = ?",
            to.encode(),
            topic,
            from.encode())
        == 1;
  }
}
