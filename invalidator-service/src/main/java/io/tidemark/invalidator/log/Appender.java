package io.tidemark.invalidator.log;

import com.codahale.metrics.Counter;
import io.tidemark.invalidator.log.LogWriter.Outcome;
import io.tidemark.invalidator.metrics.Count;
import io.tidemark.invalidator.metrics.Counters;
import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.invalidator.source.EventSource;
import io.tidemark.invalidator.source.HistoryLostException;
import io.tidemark.invalidator.work.Job;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.LinkedBlockingDeque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves events from Kafka into the log, one frame a step, and vouches for what it has reached. */
public final class Appender implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(Appender.class);
  private static final int MAX_SAMPLES = 256;
  private static final Duration ABANDONED_AFTER = Duration.ofSeconds(2);

  private final EventSource source;
  private final LogWriter log;
  private final Counter frames;
  private final Counter openings;
  private final Deque<Sample> samples = new LinkedBlockingDeque<>(MAX_SAMPLES);
  private Runnable afterInvalidations = () -> {};
  private volatile long newestSeq;
  private volatile @Nullable Reached reached;
  private volatile @Nullable Checkpoint newestEnd;
  private volatile boolean topicInDoubt;
  private long vouched;
  private long foreignVouch = -1;
  private long foreignVouchSeenAt;

  /** Null when we must ask Redis where to resume. */
  private @Nullable Backlog backlog;

  public Appender(EventSource source, LogWriter log, Counters counters) {
    this.source = source;
    this.log = log;
    this.frames = counters.of(Count.LOG_FRAMES);
    this.openings = counters.of(Count.LOG_OPENINGS);
  }

  /** The time of the newest frame seen. Any thread may ask. */
  public long newestSeq() {
    return newestSeq;
  }

  /** How far the log was last seen to be; null until then. Any thread may ask. */
  public @Nullable Reached reached() {
    return reached;
  }

  /** How many records Kafka was last seen to have that the log has not. Any thread may ask. */
  public long lag() {
    Reached log = reached;
    Checkpoint end = newestEnd;
    return log == null || end == null ? 0 : log.checkpoint().recordsBefore(end);
  }

  /** From any thread. Under a long backlog the newest sample gives way to a newer one. */
  public void offer(Sample sample) {
    newestEnd = sample.end();
    while (!samples.offerLast(sample)) {
      samples.pollLast();
    }
    source.wake();
  }

  /** Runs {@code listener} after each frame that names a target. */
  void afterInvalidations(Runnable listener) {
    afterInvalidations = listener;
  }

  /** From any thread: the topic may have been deleted. */
  void doubtTopic() {
    topicInDoubt = true;
  }

  @Override
  public void step() {
    Backlog current = backlog;
    if (current == null || topicChanged(current)) {
      resume();
      return;
    }
    if (current.isEmpty() && !read(current)) {
      return;
    }
    Batch batch = current.nextBatch();
    long vouch = newestTimeCovered(batch.checkpoint());
    if (current.isEmpty() && vouch <= vouched) {
      return;
    }
    // If this fails we do not know whether it was written. The next attempt finds out.
    Outcome outcome = note(log.append(current.applied(), batch, vouch));
    if (outcome.written()) {
      frames.inc();
    }
    if (!batch.targets().isEmpty()) {
      afterInvalidations.run();
    }
    Checkpoint checkpoint = outcome.checkpoint();
    if (checkpoint == null || !current.advanceTo(checkpoint)) {
      backlog = null;
    }
  }

  private boolean topicChanged(Backlog current) {
    Sample newest = samples.peekLast();
    return topicInDoubt
        || (newest != null
            && (!newest.end().topicId().equals(current.applied().topicId())
                || newest.end().positions().size() > current.partitions()));
  }

  private void resume() {
    backlog = null;
    topicInDoubt = false;
    samples.clear();
    Checkpoint applied = note(log.inspect()).checkpoint();
    Checkpoint end = source.stableEnd();
    if (applied == null) {
      open(null, end, "Redis holds no log of this topic");
    } else if (!applied.topicId().equals(end.topicId())) {
      refuseToFightOverTheLog();
      open(applied, end, "The topic was recreated");
    } else {
      Backlog resumed = new Backlog(applied, end.positions().size());
      source.seek(applied, resumed.partitions());
      backlog = resumed;
    }
  }

  /** Nobody can vouch for a deleted topic, so a log that is vouched for has another source. */
  private void refuseToFightOverTheLog() {
    if (vouched != foreignVouch) {
      foreignVouch = vouched;
      foreignVouchSeenAt = System.nanoTime();
    }
    if (System.nanoTime() - foreignVouchSeenAt < ABANDONED_AFTER.toNanos()) {
      throw new IllegalStateException(
          "this Redis's log follows another topic of the same name, and is taken over only once nobody vouches for it; do all invalidators of this region read the same Kafka cluster?");
    }
  }

  private boolean read(Backlog current) {
    backlog = null; // If the poll fails, records may have been consumed and not handed over.
    try {
      current.add(source.poll());
      backlog = current;
      return true;
    } catch (HistoryLostException e) {
      if (e.affects(current.applied())) {
        open(current.applied(), source.stableEnd(), String.valueOf(e.getMessage()));
      }
      return false;
    }
  }

  private void open(@Nullable Checkpoint expected, Checkpoint start, String reason) {
    if (note(log.open(expected, start)).written()) {
      openings.inc();
      LOG.warn(
          "{}: {}. Opened a new log, which voids everything cached in its Redis",
          Thread.currentThread().getName(),
          reason);
    }
  }

  /** Keeps the newest sample covered, in case the frame that vouches for it is not written. */
  private long newestTimeCovered(Checkpoint checkpoint) {
    Sample covered = null;
    for (Sample sample : samples) {
      if (checkpoint.covers(sample.end())) {
        covered = sample;
      }
    }
    if (covered == null) {
      return 0;
    }
    long time = covered.time();
    samples.removeIf(sample -> sample.time() < time);
    return time;
  }

  private Outcome note(Outcome outcome) {
    newestSeq = outcome.seq();
    vouched = outcome.vouched();
    if (outcome.checkpoint() != null) {
      reached = new Reached(outcome.checkpoint(), outcome.seq());
    }
    return outcome;
  }

  /**
   * A deploy stops the old replica once the new one is healthy, so that must mean able to go on.
   */
  @Override
  public boolean hasStarted() {
    return backlog != null && source.isCurrent();
  }

  @Override
  public void finish() {
    source.close();
  }
}
