package io.tidemark.invalidator.source;

import static java.util.stream.Collectors.toMap;

import io.tidemark.invalidator.source.Checkpoint.Position;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads every partition itself, outside any consumer group, so that no failover has to wait. */
public final class TopicReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int FETCH_RECORDS = 32;
  private static final Map<String, Object> CONFIG =
      Map.of(
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
          FETCH_RECORDS,

          // A seek waits for the fetch in flight, and a hung broker for the request timeout.
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
          100,
          ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG,
          5000,
          // A leader cut off from its cluster answers as if nothing new had been written.
          ConsumerConfig.METADATA_MAX_AGE_CONFIG,
          2000);

  private final Topic topic;
  private volatile @Nullable Consumer<byte[], byte[]> consumer;
  private ConsumerRecords<byte[], byte[]> fetched = ConsumerRecords.empty();
  private Iterator<ConsumerRecord<byte[], byte[]>> unread = fetched.iterator();
  private Uuid topicId = Uuid.ZERO_UUID;
  private Position[] positions = {};

  public TopicReader(Topic topic) {
    this.topic = topic;
  }

  /** Reads on from {@code checkpoint}, in this many partitions. */
  public void seek(Checkpoint checkpoint, int partitions) {
    if (!checkpoint.topicId().equals(topicId)) {
      close(); // The consumer remembers leader epochs, which start again in a recreated topic.
      topicId = checkpoint.topicId();
    }
    positions =
        IntStream.range(0, partitions).mapToObj(checkpoint::position).toArray(Position[]::new);
    List<TopicPartition> all = IntStream.range(0, partitions).mapToObj(topic::partition).toList();
    hold(ConsumerRecords.empty());
    consumer().assign(all);
    for (TopicPartition partition : all) {
      Position next = checkpoint.position(partition.partition());
      Optional<Integer> epoch = Optional.of(next.leaderEpoch()).filter(known -> known >= 0);
      consumer().seek(partition, new OffsetAndMetadata(next.offset(), epoch, ""));
    }
  }

  /** Just past what has been handed over. */
  public Checkpoint position() {
    return new Checkpoint(topicId, List.of(positions));
  }

  /**
   * Hands over the next records; none if none arrive within a moment. After any exception, seek.
   *
   * @param taker says how much heap it has kept, which a record's size in Kafka says little about
   * @throws HistoryLostException if Kafka no longer has them
   */
  public void poll(long heapBudget, ToLongFunction<ConsumerRecord<byte[], byte[]>> taker) {
    long budget = heapBudget;
    if (!unread.hasNext()) {
      fetch(POLL);
    }
    while (budget > 0) {
      if (unread.hasNext()) {
        ConsumerRecord<byte[], byte[]> record = unread.next();
        budget -= taker.applyAsLong(record);
        advance(record.partition(), record.offset() + 1, record.leaderEpoch());
      }
      if (!unread.hasNext()) {
        // Transaction markers and aborted records take offsets too.
        fetched
            .nextOffsets()
            .forEach(
                (partition, next) ->
                    advance(partition.partition(), next.offset(), next.leaderEpoch()));
        if (fetched.count() < FETCH_RECORDS || budget <= 0) {
          break;
        }
        fetch(Duration.ZERO);
      }
    }
  }

  boolean isCurrent() {
    return consumer().assignment().stream()
        .allMatch(partition -> consumer().currentLag(partition).orElse(1) == 0);
  }

  /** From any thread: ends the wait in {@link #poll}. */
  void wake() {
    Consumer<byte[], byte[]> polling = consumer;
    if (polling != null) {
      polling.wakeup();
    }
  }

  private void advance(int partition, long offset, Optional<Integer> leaderEpoch) {
    positions[partition] = new Position(offset, leaderEpoch.orElse(-1), 0);
  }

  private void fetch(Duration timeout) {
    hold(ConsumerRecords.empty());
    try {
      hold(consumer().poll(timeout));
    } catch (WakeupException e) {
      LOG.trace("Woken with nothing to read", e);
    } catch (OffsetOutOfRangeException e) {
      throw new HistoryLostException(
          e.offsetOutOfRangePartitions().entrySet().stream()
              .collect(toMap(lost -> lost.getKey().partition(), Map.Entry::getValue)));
    }
  }

  private void hold(ConsumerRecords<byte[], byte[]> records) {
    fetched = records;
    unread = records.iterator();
  }

  private Consumer<byte[], byte[]> consumer() {
    if (consumer == null) {
      consumer = topic.brokers().newConsumer(CONFIG);
    }
    return consumer;
  }

  @Override
  public void close() {
    Consumer<byte[], byte[]> old = consumer;
    consumer = null;
    if (old != null) {
      old.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
