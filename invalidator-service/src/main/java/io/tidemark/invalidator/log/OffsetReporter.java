package io.tidemark.invalidator.log;

import io.lettuce.core.RedisException;
import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.work.Job;
import io.tidemark.protocol.Head;
import io.tidemark.redis.LogReader;
import java.time.Duration;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the log's checkpoint to a consumer group, so that Kafka's lag tools show how far the
 * region has come. Nothing reads it back, so a failure here is no reason to be unhealthy.
 */
public record OffsetReporter(LogReader log, Topic topic, String group) implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(OffsetReporter.class);
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(INTERVAL.toMillis());
    try {
      Head head = log.head();
      if (head != null) {
        topic.commit(group, Checkpoint.decode(head.checkpoint()));
      }
    } catch (RedisException | KafkaException e) {
      LOG.debug("Could not commit offsets to {}", group, e);
    }
  }
}
