package io.tidemark.invalidator.cdc;

import com.codahale.metrics.Counter;
import io.tidemark.Invalidation;
import io.tidemark.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gathers the events for a batch of records: one for each change, and one for all that was unknown.
 */
final class Translator {
  private static final Logger LOG = LoggerFactory.getLogger(Translator.class);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(30);
  private static final int MAX_REASON_CHARS = Invalidation.MAX_REASON_BYTES / 4;
  private static final int MAX_TOPIC_CHARS = 200;

  private final CdcSettings settings;
  private final Mapping mapping;
  private final Counter widened;
  private final String topic;
  private final List<Invalidation> events = new ArrayList<>();
  private final Set<Target> wider = new LinkedHashSet<>();
  private final Set<String> causes = new LinkedHashSet<>();
  private final Map<String, Long> loggedAt = new HashMap<>();

  /** By partition, the key of the record just read, if that was a delete. */
  private final Map<Integer, byte[]> deleted = new HashMap<>();

  Translator(CdcSettings settings, Counter widened) {
    this.settings = settings;
    this.mapping = settings.mapping();
    this.widened = widened;
    this.topic =
        settings.topic().substring(0, Math.min(settings.topic().length(), MAX_TOPIC_CHARS));
  }

  void add(ConsumerRecord<byte[], byte[]> record) {
    byte[] justDeleted = deleted.remove(record.partition());
    byte[] key = record.key() == null ? new byte[0] : record.key();
    if (record.value() == null) {
      if (!Arrays.equals(justDeleted, key)) {
        addUnknown("a tombstone came without its delete");
      }
      return;
    }
    Change change = new Change(record.key(), record.value(), settings.fullRows());
    if (change.operation().equals("delete")) {
      deleted.put(record.partition(), key);
    }
    Mapping.Outcome outcome = mapping.apply(change);
    try {
      if (!outcome.exact().isEmpty()) {
        events.add(
            event(outcome.exact(), change.operation())
                .id(topic + "/" + record.partition() + "/" + record.offset())
                .build());
      }
    } catch (IllegalArgumentException e) {
      addUnknown("a change's targets are too large for one event");
    }
    if (!outcome.causes().isEmpty()) {
      widen(outcome.wider(), outcome.causes());
    }
  }

  /** Anything in the table may have changed. */
  void addUnknown(String why) {
    widen(mapping.widest(), List.of(why));
  }

  List<Invalidation> take() {
    if (!wider.isEmpty()) {
      String reason = "widened: " + String.join("; ", causes);
      events.add(
          event(wider, reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS))).build());
    }
    List<Invalidation> taken = List.copyOf(events);
    events.clear();
    wider.clear();
    causes.clear();
    return taken;
  }

  private void widen(Collection<Target> targets, Collection<String> why) {
    widened.inc();
    wider.addAll(targets);
    causes.addAll(why);
    long now = System.nanoTime();
    loggedAt.values().removeIf(time -> now - time > LOG_INTERVAL.toNanos());
    for (String cause : why) {
      if (loggedAt.putIfAbsent(cause, now) == null) {
        LOG.warn("Invalidating {} for a change in {}, because {}", targets, topic, cause);
      }
    }
  }

  private Invalidation.Builder event(Set<Target> targets, String reason) {
    Invalidation.Builder event = Invalidation.builder().source("cdc:" + topic).reason(reason);
    targets.forEach(event::target);
    return event;
  }
}
