package io.tidemark.spring;

import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;

/** Runs the warmers. Boot reports readiness only after its runners have returned. */
final class WarmUp implements ApplicationRunner {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

  private final ObjectProvider<CacheWarmer> warmers;
  private final Duration timeout;
  private volatile boolean running;

  WarmUp(ObjectProvider<CacheWarmer> warmers, Duration timeout) {
    this.warmers = warmers;
    this.timeout = timeout;
  }

  boolean isRunning() {
    return running;
  }

  @Override
  public void run(ApplicationArguments arguments) throws InterruptedException {
    List<CacheWarmer> all = warmers.orderedStream().toList();
    if (all.isEmpty()) {
      return;
    }
    Thread thread = new Thread(() -> all.forEach(this::warm), "tidemark-warm-up");
    thread.setDaemon(true);
    running = true;
    try {
      thread.start();
      thread.join(Math.max(1, timeout.toMillis()));
      if (thread.isAlive()) {
        LOG.warn(
            "Starting with cold caches: tidemark.warm-up-timeout ({} ms) has passed",
            timeout.toMillis());
      }
    } finally {
      running = false;
      thread.interrupt();
    }
  }

  private void warm(CacheWarmer warmer) {
    try {
      if (running) {
        warmer.warm();
      }
    } catch (Exception e) {
      LOG.warn("A CacheWarmer failed", e);
    }
  }
}
