package io.tidemark.invalidator.source;

import static java.util.Objects.requireNonNullElse;

import com.codahale.metrics.Counter;
import io.tidemark.Namespace;
import io.tidemark.Receipt;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import io.tidemark.invalidator.metrics.Count;
import io.tidemark.invalidator.metrics.Counters;
import io.tidemark.invalidator.source.Checkpoint.Position;
import io.tidemark.protocol.ReservedTags;
import io.tidemark.protocol.TargetId;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a topic's records into events, and reports those that are malformed. */
public final class KafkaEventSource implements EventSource {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaEventSource.class);
  private static final long POLL_BYTES = 1 << 20;
  private static final int OBJECT_BYTES = 64;

  private final Namespace namespace;
  private final Topic topic;
  private final TopicReader reader;
  private final Counter read;
  private final Counter malformed;

  public KafkaEventSource(Namespace namespace, Topic topic, Counters counters) {
    this.namespace = namespace;
    this.topic = topic;
    this.reader = new TopicReader(topic);
    this.read = counters.of(Count.EVENTS_READ);
    this.malformed = counters.of(Count.EVENTS_MALFORMED);
  }

  @Override
  public Checkpoint stableEnd() {
    return topic.stableEnd();
  }

  @Override
  public void seek(Checkpoint checkpoint, int partitions) {
    reader.seek(checkpoint, partitions);
  }

  @Override
  public List<Event> poll() {
    List<Event> events = new ArrayList<>();
    Checkpoint before = reader.position();
    reader.poll(
        POLL_BYTES,
        record -> {
          Event event = decode(record);
          events.add(event);
          return record.serializedValueSize() + (event.targets().size() + 2L) * OBJECT_BYTES;
        });
    read.inc(events.size());
    List<Position> after = reader.position().positions();
    for (int partition = 0; partition < after.size(); partition++) {
      Position next = after.get(partition);
      if (next.offset() > before.position(partition).offset()) {
        events.add(new Event(partition, next.offset() - 1, next.leaderEpoch(), List.of(), 0));
      }
    }
    return events;
  }

  @Override
  public boolean isCurrent() {
    return reader.isCurrent();
  }

  @Override
  public void wake() {
    reader.wake();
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
    List<TargetId> targets = new ArrayList<>(event.targets().size());
    event.targets().forEach(target -> targets.add(TargetId.of(target)));
    if (targets.stream().anyMatch(ReservedTags::looksLikeCanary) && !event.isCanary()) {
      targets.add(ReservedTags.ANY_ID); // The frame would take this user's tag for a canary's.
    }
    byte[] value = requireNonNullElse(record.value(), new byte[0]);
    return new Event(
        record.partition(),
        record.offset(),
        record.leaderEpoch().orElse(-1),
        targets,
        Receipt.of(namespace, record.partition(), record.offset(), record.timestamp(), value)
            .fingerprint());
  }

  @Override
  public void close() {
    reader.close();
  }
}
