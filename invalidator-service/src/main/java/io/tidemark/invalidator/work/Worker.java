package io.tidemark.invalidator.work;

import com.codahale.metrics.health.HealthCheck;
import io.dropwizard.lifecycle.Managed;
import io.tidemark.redis.Replies;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one job on one thread through any exception. It is healthy while its last step succeeded.
 */
public final class Worker extends HealthCheck implements Managed {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private static final Result STARTING = Result.unhealthy("starting");
  private static final Duration REMINDER = Duration.ofSeconds(30);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

  private final String name;
  private final Job job;
  private final Thread thread;
  private volatile boolean stopping;
  private volatile Result health = STARTING;
  private boolean started;
  private boolean failing;
  private long reportedAt;

  public Worker(String name, Job job) {
    this.name = name;
    this.job = job;
    this.thread = new Thread(this::run, "tidemark-" + name);
  }

  @Override
  public void start() {
    thread.start();
  }

  @Override
  public void stop() throws InterruptedException {
    stopping = true;
    thread.interrupt();
    job.abort();
    thread.join(STOP_TIMEOUT.toMillis());
  }

  @Override
  protected Result check() {
    return thread.isAlive() ? health : Result.unhealthy("not running");
  }

  public boolean isHealthy() {
    return trouble() == null;
  }

  /** The job and its last failure; null while it is healthy. */
  public @Nullable String trouble() {
    Result now = check();
    return now.isHealthy() ? null : name + ": " + now.getMessage();
  }

  private void run() {
    try {
      while (!stopping) {
        attempt();
      }
    } catch (InterruptedException e) {
      LOG.debug("{} stops", name);
    } catch (Error e) {
      // A process that lives on without this job would look alive to whatever should restart it.
      try {
        LOG.error("{} cannot go on", name, e);
      } finally {
        new Thread(() -> System.exit(1)).start();
      }
    } finally {
      Thread.interrupted(); // The interrupt has done its work; let the job say its goodbyes.
      job.finish();
    }
  }

  private void attempt() throws InterruptedException {
    try {
      job.step();
      if (failing) {
        LOG.info("{} has recovered", name);
        failing = false;
      }
      if (!health.isHealthy()) {
        started = started || job.hasStarted();
        health = started ? Result.healthy() : STARTING;
      }
    } catch (RuntimeException e) {
      if (!stopping) {
        report(e);
        Thread.sleep(job.retryDelay().toMillis());
      }
    }
  }

  private void report(RuntimeException failure) {
    String cause = Replies.describe(failure);
    health = Result.unhealthy(cause);
    if (!failing || System.nanoTime() - reportedAt > REMINDER.toNanos()) {
      LOG.warn("{} is failing and will keep trying: {}", name, cause);
      LOG.debug("{} failed", name, failure);
      reportedAt = System.nanoTime();
    }
    failing = true;
  }
}
