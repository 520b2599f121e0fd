package io.tidemark.invalidator.cdc;

import static java.util.stream.Collectors.toMap;

import com.codahale.metrics.Counter;
import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.event.EventCodec;
import io.tidemark.invalidator.metrics.Count;
import io.tidemark.invalidator.metrics.Counters;
import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.EventSink;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.work.Job;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the events for one table's topic, and only then commits its offsets. Replicas, in any
 * region, share the topic as one consumer group.
 */
public final class ChangeRelay implements Job {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);
  private static final Duration REQUEST_LIMIT = Duration.ofSeconds(5);

  /** The least that a broker allows by default. A dead replica's partitions wait this long. */
  private static final int SESSION_MILLIS = 6000;

  private final Topic topic;
  private final String group;
  private final Translator translator;
  private final EventSink sink;
  private final Repeats repeats;
  private final Map<TopicPartition, OffsetAndMetadata> reached = new HashMap<>();
  private final Counter changes;
  private @Nullable Consumer<byte[], byte[]> consumer;
  private Uuid topicId = Uuid.ZERO_UUID;
  private boolean mayBeCompacted;
  private long lookedAt;

  public ChangeRelay(
      CdcSettings settings, Brokers brokers, Namespace namespace, Counters counters) {
    this.topic = new Topic(brokers, settings.topic());
    this.group = "tidemark-cdc." + namespace + "." + settings.topic();
    this.translator = new Translator(settings, counters.of(Count.CDC_WIDENED));
    this.repeats = new Repeats(settings.repeatAfter());
    this.sink = new EventSink(brokers, namespace);
    this.changes = counters.of(Count.CDC_RECORDS);
  }

  @Override
  public void step() throws InterruptedException {
    try {
      Consumer<byte[], byte[]> member = consumer != null ? consumer : join();
      if (repeats.isFull()) {
        Thread.sleep(POLL.toMillis());
      } else {
        relay(member);
      }
      repeat(member);
    } catch (UnknownTopicOrPartitionException e) {
      leave();
      throw new KafkaException(
          "topic "
              + topic.name()
              + " does not exist. Is its name right, and has Debezium seen a row of that table?");
    } catch (RuntimeException e) {
      leave(); // The next consumer starts from what was committed.
      throw e;
    }
  }

  private Consumer<byte[], byte[]> join() {
    topicId = topic.id();
    lookedAt = System.nanoTime();
    mayBeCompacted = topic.isCompacted().orElse(true);
    Consumer<byte[], byte[]> member =
        topic
            .brokers()
            .newConsumer(
                Map.of(
                    ConsumerConfig.GROUP_ID_CONFIG,
                    group,
                    ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                    SESSION_MILLIS,
                    ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                    500,
                    ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                    30_000,
                    ConsumerConfig.METADATA_MAX_AGE_CONFIG,
                    2000,
                    ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                    (int) REQUEST_LIMIT.toMillis()));
    consumer = member;
    member.subscribe(List.of(topic.name()));
    return member;
  }

  private void relay(Consumer<byte[], byte[]> member) {
    Map<TopicPartition, OffsetAndMetadata> next;
    try {
      ConsumerRecords<byte[], byte[]> records = member.poll(POLL);
      records.forEach(translator::add);
      records
          .nextOffsets()
          .forEach(
              (partition, offset) -> {
                if (mayBeCompacted
                    && hasGap(member, partition, records.records(partition), offset.offset())) {
                  translator.addUnknown(
                      "offsets are missing, so compaction may have removed changes");
                }
              });
      changes.inc(records.count());
      next = records.nextOffsets();
    } catch (InvalidOffsetException e) {
      next = skipToEnd(member, e);
    }
    if (!next.isEmpty() || System.nanoTime() - lookedAt > LOOK_INTERVAL.toNanos()) {
      checkTopic();
    }
    if (!next.isEmpty()) {
      reached.putAll(next);
      repeats.add(publish(translator.take()), next);
    }
  }

  private void repeat(Consumer<byte[], byte[]> member) {
    Repeats.Due due = repeats.takeDue();
    if (!due.offsets().isEmpty()) {
      publish(due.events());
      checkTopic();
      member.commitSync(due.offsets());
    }
  }

  /**
   * Kafka forgets a deleted topic's offsets, so a new consumer will know that it has missed
   * changes.
   */
  private void checkTopic() {
    lookedAt = System.nanoTime();
    if (!topic.id().equals(topicId)) {
      throw new KafkaException("topic " + topic.name() + " was recreated");
    }
  }

  /** Returns the events. */
  private List<Invalidation> publish(List<Invalidation> events) {
    if (!isTaken(events)) {
      translator.addUnknown("an event was too large for Kafka");
      if (!isTaken(translator.take())) {
        throw new KafkaException(
            "even the widest event for " + topic.name() + " is too large for Kafka");
      }
    }
    return events;
  }

  private boolean isTaken(List<Invalidation> events) {
    return sink.publish(events.stream().map(EventCodec::encode).toList()).isEmpty();
  }

  /** Whether the offsets up to {@code next} outnumber the records, of which there may be none. */
  private boolean hasGap(
      Consumer<byte[], byte[]> member,
      TopicPartition partition,
      List<ConsumerRecord<byte[], byte[]>> records,
      long next) {
    OffsetAndMetadata from =
        reached.containsKey(partition)
            ? reached.get(partition)
            : member.committed(Set.of(partition)).get(partition);
    return from == null
        || next - Math.min(from.offset(), records.isEmpty() ? next : records.get(0).offset())
            > records.size();
  }

  /** The end is taken first, so the wide invalidation comes after every change that is skipped. */
  private Map<TopicPartition, OffsetAndMetadata> skipToEnd(
      Consumer<byte[], byte[]> member, InvalidOffsetException lost) {
    Map<TopicPartition, Long> ends = member.endOffsets(lost.partitions());
    ends.forEach(member::seek);
    translator.addUnknown(
        lost instanceof NoOffsetForPartitionException
            ? "the topic has not been followed until now"
            : "Kafka no longer has changes that were not yet read");
    return ends.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, end -> new OffsetAndMetadata(end.getValue())));
  }

  private void leave() {
    Consumer<byte[], byte[]> old = consumer;
    consumer = null;
    translator.take();
    repeats.clear();
    reached.clear();
    if (old != null) {
      old.close(CloseOptions.timeout(Duration.ofSeconds(1)));
    }
  }

  @Override
  public Duration retryDelay() {
    return Duration.ofSeconds(1);
  }

  @Override
  public void finish() {
    leave();
    sink.close();
  }
}
