package io.tidemark.invalidator.status;

import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.invalidator.source.Topic;
import io.tidemark.invalidator.source.TopicReader;
import io.tidemark.invalidator.work.Job;
import java.time.Duration;

/** Follows one cluster's progress topic for the other regions' reports. */
public final class StatusReader implements Job {
  private static final Duration REST = Duration.ofMillis(250);
  private static final long POLL_BYTES = 16 << 20;

  /** Our own region reports every second, so by then the topic has been replaced. */
  private static final Duration MAX_SILENCE = Duration.ofSeconds(10);

  private final Topic topic;
  private final TopicReader reader;
  private final Regions regions;
  private boolean placed;
  private long heardAt;

  public StatusReader(Topic topic, Regions regions) {
    this.topic = topic;
    this.reader = new TopicReader(topic);
    this.regions = regions;
  }

  @Override
  public void step() throws InterruptedException {
    Thread.sleep(REST.toMillis());
    if (!placed || System.nanoTime() - heardAt > MAX_SILENCE.toNanos()) {
      if (!topic.brokers().has(topic.name())) {
        return; // The reporter creates it, or says why it cannot.
      }
      Checkpoint start = topic.start();
      reader.seek(start, start.positions().size());
      heardAt = System.nanoTime();
    }
    placed = false;
    reader.poll(
        POLL_BYTES,
        record -> {
          heardAt = System.nanoTime();
          regions.hear(record);
          return record.serializedValueSize() + 1L;
        });
    placed = true;
  }

  @Override
  public Duration retryDelay() {
    return Duration.ofSeconds(1);
  }

  @Override
  public void finish() {
    reader.close();
  }
}
