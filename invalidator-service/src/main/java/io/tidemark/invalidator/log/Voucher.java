package io.tidemark.invalidator.log;

import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.work.Job;
import java.time.Duration;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Samples the topic's end for the appender, on a thread of its own so that no event waits. */
public record Voucher(Topic topic, Appender appender) implements Job {
  private static final Duration IDLE_INTERVAL = Duration.ofMillis(100);

  /** Sooner after an invalidation, since a write-through waits for it to be vouched for. */
  private static final Duration BUSY_INTERVAL = Duration.ofMillis(25);

  @Override
  public void step() throws InterruptedException {
    // The time must come first, and from a frame: Redis's clock itself can step back.
    long time = appender.newestSeq();
    try {
      Checkpoint end = topic.end();
      appender.offer(new Sample(time, end));
    } catch (UnknownTopicOrPartitionException e) {
      appender.doubtTopic(); // It creates the topic, or reports why it cannot.
    }
    Thread.sleep(BUSY_INTERVAL.toMillis());
    appender.awaitInvalidation(IDLE_INTERVAL.minus(BUSY_INTERVAL));
  }
}
