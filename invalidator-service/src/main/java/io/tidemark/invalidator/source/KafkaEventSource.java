package io.tidemark.invalidator.source;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import io.tidemark.invalidator.source.Checkpoint.Position;
import io.tidemark.protocol.TargetId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads every partition itself, outside any consumer group, so that no failover has to wait. */
public final class KafkaEventSource implements EventSource {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaEventSource.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int FETCH_RECORDS = 32;
  private static final long POLL_BYTES = 1 << 20;
  private static final int OBJECT_BYTES = 64;
  private static final Map<String, Object> CONFIG =
      Map.of(
          ConsumerConfig.ISOLATION_LEVEL_CONFIG,
          "read_committed",
          ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
          "none",
          ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
          false,
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
          false,
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
          FETCH_RECORDS,
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
          4 << 20,
          // A seek waits for the fetch in flight, and a hung broker for the request timeout.
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
          100,
          ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG,
          5000,
          // A leader cut off from its cluster answers as if nothing new had been written.
          ConsumerConfig.METADATA_MAX_AGE_CONFIG,
          2000);

  private final KafkaSettings settings;
  private final Namespace namespace;
  private final Topic topic;
  private final Counter read;
  private final Counter malformed;
  private volatile @Nullable Consumer<byte[], byte[]> consumer;
  private ConsumerRecords<byte[], byte[]> fetched = ConsumerRecords.empty();
  private Iterator<ConsumerRecord<byte[], byte[]>> unread = fetched.iterator();
  private Uuid topicId = Uuid.ZERO_UUID;

  public KafkaEventSource(
      KafkaSettings settings, Namespace namespace, Topic topic, MetricRegistry metrics) {
    this.settings = settings;
    this.namespace = namespace;
    this.topic = topic;
    this.read = metrics.counter("tidemark.events.read");
    this.malformed = metrics.counter("tidemark.events.malformed");
  }

  @Override
  public Checkpoint stableEnd() {
    return topic.stableEnd();
  }

  @Override
  public void seek(Checkpoint checkpoint, int partitions) {
    if (!checkpoint.topicId().equals(topicId)) {
      close(); // The consumer remembers leader epochs, which start again in a recreated topic.
      topicId = checkpoint.topicId();
    }
    List<TopicPartition> all =
        IntStream.range(0, partitions)
            .mapToObj(partition -> new TopicPartition(namespace.topic(), partition))
            .toList();
    hold(ConsumerRecords.empty());
    consumer().assign(all);
    for (TopicPartition partition : all) {
      Position next = checkpoint.position(partition.partition());
      Optional<Integer> epoch = Optional.of(next.leaderEpoch()).filter(known -> known >= 0);
      consumer().seek(partition, new OffsetAndMetadata(next.offset(), epoch, ""));
    }
  }

  /** Bounded by what the records decode to, which their size in Kafka says little about. */
  @Override
  public List<Event> poll() {
    List<Event> events = new ArrayList<>();
    long budget = POLL_BYTES;
    if (!unread.hasNext()) {
      fetch(POLL);
    }
    while (budget > 0) {
      if (unread.hasNext()) {
        ConsumerRecord<byte[], byte[]> record = unread.next();
        Event event = decode(record);
        events.add(event);
        budget -= record.serializedValueSize() + (event.targets().size() + 2L) * OBJECT_BYTES;
      }
      if (!unread.hasNext()) {
        addProgress(events);
        if (fetched.count() < FETCH_RECORDS || budget <= 0) {
          break;
        }
        fetch(Duration.ZERO);
      }
    }
    return events;
  }

  private void fetch(Duration timeout) {
    hold(ConsumerRecords.empty());
    try {
      hold(consumer().poll(timeout));
      read.inc(fetched.count());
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

  /** Transaction markers and aborted records take offsets too. */
  private void addProgress(List<Event> events) {
    fetched
        .nextOffsets()
        .forEach(
            (partition, next) ->
                events.add(
                    new Event(
                        partition.partition(),
                        next.offset() - 1,
                        next.leaderEpoch().orElse(-1),
                        List.of(),
                        0)));
  }

  @Override
  public void wake() {
    Consumer<byte[], byte[]> polling = consumer;
    if (polling != null) {
      polling.wakeup();
    }
  }

  private Event decode(ConsumerRecord<byte[], byte[]> record) {
    DecodedEvent event = EventCodec.decode(record.value());
    if (!event.problems().isEmpty()) {
      malformed.inc();
      LOG.warn(
          "Malformed event in {}, partition {}, offset {}: {}. Applying the {} targets understood",
          record.topic(),
          record.partition(),
          record.offset(),
          String.join("; ", event.problems()),
          event.targets().size());
    }
    byte[] value = requireNonNullElse(record.value(), new byte[0]);
    return new Event(
        record.partition(),
        record.offset(),
        record.leaderEpoch().orElse(-1),
        event.targets().stream().map(TargetId::of).toList(),
        Receipt.of(namespace, record.partition(), record.offset(), record.timestamp(), value)
            .fingerprint());
  }

  private Consumer<byte[], byte[]> consumer() {
    if (consumer == null) {
      ByteArrayDeserializer bytes = new ByteArrayDeserializer();
      consumer = new KafkaConsumer<>(settings.clientConfig(CONFIG), bytes, bytes);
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
