package io.tidemark.acceptance;

import static org.awaitility.Awaitility.await;

import io.tidemark.Target;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The events that reach a namespace's topic from now on. */
final class Published implements AutoCloseable {
  private final KafkaConsumer<byte[], byte[]> consumer =
      new KafkaConsumer<>(
          Map.of("bootstrap.servers", Region.kafka().bootstrap(), "fetch.max.wait.ms", 20),
          new ByteArrayDeserializer(),
          new ByteArrayDeserializer());
  private final List<DecodedEvent> events = new ArrayList<>();
  private final List<DecodedEvent> repeats = new ArrayList<>();

  Published(Region region) {
    TopicPartition only = new TopicPartition("tidemark." + region.namespace, 0);
    consumer.assign(List.of(only));
    consumer.position(only);
  }

  /** Waits for an event, and returns those since the last call, up to and including it. */
  List<DecodedEvent> until(Predicate<DecodedEvent> last) {
    await()
        .until(
            () -> {
              poll();
              return events.stream().anyMatch(last);
            });
    List<DecodedEvent> upTo =
        events.subList(
            0, events.indexOf(events.stream().filter(last).findFirst().orElseThrow()) + 1);
    List<DecodedEvent> taken = List.copyOf(upTo);
    upTo.clear();
    return taken;
  }

  /** Second copies of changes would arrive in the middle of later steps. */
  private void keep(DecodedEvent event) {
    (String.valueOf(event.reason()).startsWith("again") ? repeats : events).add(event);
  }

  void awaitRepeatOf(String tag) {
    await()
        .until(
            () -> {
              poll();
              return repeats.stream()
                  .anyMatch(event -> event.targets().contains(new Target.Tag(tag)));
            });
  }

  private void poll() {
    consumer.poll(Duration.ofMillis(20)).forEach(record -> keep(EventCodec.decode(record.value())));
  }

  /** The targets up to those of the event that has this tag. */
  List<Target> untilTag(String tag) {
    return until(event -> event.targets().contains(new Target.Tag(tag))).stream()
        .flatMap(event -> event.targets().stream())
        .toList();
  }

  @Override
  public void close() {
    consumer.close();
  }
}
