package io.tidemark.invalidator.cdc;

import io.tidemark.Invalidation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Batches that have been published once. PostgreSQL streams a commit before other sessions can see
 * it, so a loader may cache the old row after the event. Each batch is therefore published again a
 * little later, and only then are its offsets committed.
 */
final class Repeats {
  private static final String REASON = "again, in case the commit was not yet visible";
  private static final int MAX_EVENTS = 20_000;

  /** Events to publish, and the offsets to commit afterwards. */
  record Due(List<Invalidation> events, Map<TopicPartition, OffsetAndMetadata> offsets) {}

  private record Waiting(long dueAt, Due batch) {}

  private final Duration delay;
  private final Queue<Waiting> waiting = new ArrayDeque<>();
  private int events;

  Repeats(Duration delay) {
    this.delay = delay;
  }

  void add(List<Invalidation> published, Map<TopicPartition, OffsetAndMetadata> offsets) {
    List<Invalidation> again =
        delay.isZero() ? List.of() : published.stream().map(Repeats::again).toList();
    waiting.add(new Waiting(System.nanoTime() + delay.toNanos(), new Due(again, offsets)));
    events += again.size();
  }

  /** With too many waiting, the relay reads no more. */
  boolean isFull() {
    return events >= MAX_EVENTS;
  }

  Due takeDue() {
    Due due = new Due(new ArrayList<>(), new HashMap<>());
    while (!waiting.isEmpty() && System.nanoTime() - waiting.element().dueAt >= 0) {
      Due batch = waiting.remove().batch;
      due.events.addAll(batch.events);
      due.offsets.putAll(batch.offsets);
      events -= batch.events.size();
    }
    return due;
  }

  void clear() {
    waiting.clear();
    events = 0;
  }

  private static Invalidation again(Invalidation first) {
    Invalidation.Builder event =
        Invalidation.builder().id(first.id()).source(first.source()).reason(REASON);
    first.targets().forEach(event::target);
    return event.build();
  }
}
