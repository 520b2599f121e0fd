package io.tidemark.invalidator.progress;

import io.tidemark.event.Progress;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.work.Job;
import java.time.Duration;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the region's progress to a consumer group, for Kafka's lag tools. Nothing reads it back.
 */
public final class OffsetReporter implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(OffsetReporter.class);
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  private final RegionProgress progress;
  private final Topic topic;
  private Progress committed = Progress.unknown("");

  public OffsetReporter(RegionProgress progress, Topic topic) {
    this.progress = progress;
    this.topic = topic;
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(INTERVAL.toMillis());
    Progress now = progress.now();
    try {
      if (!now.applied().isEmpty() && !now.equals(committed)) {
        topic.commit(now.region(), now.applied());
        committed = now;
      }
    } catch (KafkaException e) {
      LOG.debug("Could not commit offsets", e);
    }
  }
}
