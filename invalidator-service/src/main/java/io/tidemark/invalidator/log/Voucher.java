package io.tidemark.invalidator.log;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toSet;

import io.tidemark.invalidator.source.Brokers;
import io.tidemark.invalidator.source.Survey;
import io.tidemark.invalidator.work.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Samples the ends of one cluster's topics for their appenders, on a thread of its own so that no
 * event waits. It asks about all of them at once, since the cluster may be an ocean away.
 */
public final class Voucher implements Job {
  private static final Duration IDLE_INTERVAL = Duration.ofMillis(100);

  /**
   * Sooner after an invalidation, since a write-through waits for it to be vouched for. The busier
   * the log, the more frames share a sample.
   */
  private static final Duration REST_PER_FRAME = Duration.ofMillis(4);

  private static final Duration LONGEST_REST = Duration.ofMillis(25);

  private record Client(String topic, Appender appender, AtomicBoolean due) {}

  private final Brokers brokers;
  private final List<Client> clients = new ArrayList<>();
  private final Semaphore invalidations = new Semaphore(0);
  private long allDueAt = System.nanoTime();

  public Voucher(Brokers brokers) {
    this.brokers = brokers;
  }

  /** Before either has started. */
  public void serve(String topic, Appender appender) {
    Client client = new Client(topic, appender, new AtomicBoolean());
    clients.add(client);
    appender.afterInvalidations(
        () -> {
          client.due.set(true);
          invalidations.release();
        });
  }

  @Override
  public void step() throws InterruptedException {
    boolean all = System.nanoTime() - allDueAt >= 0;
    if (all) {
      allDueAt = System.nanoTime() + IDLE_INTERVAL.toNanos();
    }
    int frames = invalidations.drainPermits();
    // The time must come first, and from a frame: Redis's clock itself can step back.
    Map<Client, Long> times = new HashMap<>();
    for (Client client : clients) {
      if (client.due.getAndSet(false) || all) {
        times.put(client, client.appender.newestSeq());
      }
    }
    offer(times);
    Thread.sleep(Math.min(frames * REST_PER_FRAME.toMillis(), LONGEST_REST.toMillis()));
    if (invalidations.tryAcquire(allDueAt - System.nanoTime(), NANOSECONDS)) {
      invalidations.release(); // It is counted with the others.
    }
  }

  private void offer(Map<Client, Long> times) {
    Survey ends =
        Survey.ofEnds(brokers, times.keySet().stream().map(Client::topic).collect(toSet()));
    List<KafkaException> failures = new ArrayList<>();
    times.forEach(
        (client, time) -> {
          try {
            client.appender.offer(new Sample(time, ends.of(client.topic)));
          } catch (UnknownTopicOrPartitionException e) {
            client.appender.doubtTopic(); // It creates the topic, or reports why it cannot.
          } catch (KafkaException e) {
            failures.add(e);
          }
        });
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }
}
