package io.tidemark.invalidator.ledger;

import java.sql.SQLException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jdbi.v3.core.Handle;

/** What one poll of a topic adds to the ledger. */
public interface Rows {
  /** Returns roughly how much heap it has kept. */
  long add(ConsumerRecord<byte[], byte[]> record);

  /**
   * Kafka no longer has this partition's records from {@code offset}, and we go on at {@code next}.
   */
  void addGap(int partition, long offset, long next);

  /** Inside the transaction that moves the checkpoint of {@code topic}. */
  void write(Handle sql, Topics topics, int topic) throws SQLException;
}
