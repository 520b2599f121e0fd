package io.tidemark.invalidator.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.tidemark.event.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One namespace's status in every region: ours as it is now, and the others' as they reported. */
public final class Regions {
  /** Starts the key of a status on the progress topic. Readers of progress skip such a record. */
  private static final String KEY = "status/";

  private static final Logger LOG = LoggerFactory.getLogger(Regions.class);
  private static final int MAX_REGIONS = 256;
  private static final Duration SILENT_AFTER = Duration.ofSeconds(10);

  /** One replica's bad news waits this long, as another may be serving the region well. */
  private static final Duration BENEFIT_OF_DOUBT = Duration.ofSeconds(3);

  private final String region;
  private final List<LogMonitor> logs;
  private final Map<String, RegionStatus> others = new HashMap<>();

  /** Retiring a region deletes its progress, and its last status outlives the tombstone. */
  private final Set<String> withProgress = new HashSet<>();

  public Regions(String region, List<LogMonitor> logs) {
    this.region = region;
    this.logs = logs;
  }

  /** Ours first. */
  public synchronized List<RegionStatus> all() {
    Instant now = Instant.now();
    others.values().removeIf(status -> status.time().isBefore(now.minus(Progress.RETENTION)));
    return Stream.concat(
            Stream.of(own()),
            others.values().stream()
                .filter(status -> withProgress.contains(status.name()))
                .sorted(Comparator.comparing(RegionStatus::name))
                .map(
                    status ->
                        status.time().isBefore(now.minus(SILENT_AFTER)) ? status.silent() : status))
        .toList();
  }

  /** Our report, for the progress topic. */
  public ProducerRecord<byte[], byte[]> toRecord(String topic) {
    try {
      return new ProducerRecord<>(
          topic, (KEY + region).getBytes(UTF_8), Json.MAPPER.writeValueAsBytes(own()));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void hear(ConsumerRecord<byte[], byte[]> record) {
    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
    if (record.value() == null) {
      others.remove(key); // The region has been retired.
      withProgress.remove(key);
    } else if (!key.startsWith(KEY)) {
      if (withProgress.size() < MAX_REGIONS) {
        withProgress.add(key);
      }
    } else if (!key.equals(KEY + region)) {
      try {
        RegionStatus status =
            requireNonNull(Json.MAPPER.readValue(record.value(), RegionStatus.class));
        if (others.size() < MAX_REGIONS || others.containsKey(status.name())) {
          others.merge(status.name(), status, Regions::better);
        }
      } catch (IOException | RuntimeException e) {
        LOG.debug(
            "Ignored offset {} of {}, which is not a status", record.offset(), record.topic(), e);
      }
    }
  }

  private RegionStatus own() {
    return RegionStatus.now(region, logs.stream().map(LogMonitor::status).toList());
  }

  private static RegionStatus better(RegionStatus known, RegionStatus heard) {
    Duration margin = known.keepsUp() && !heard.keepsUp() ? BENEFIT_OF_DOUBT : Duration.ZERO;
    return heard.time().isBefore(known.time().plus(margin)) ? known : heard;
  }
}
