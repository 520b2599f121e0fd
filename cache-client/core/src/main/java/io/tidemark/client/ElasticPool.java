package io.tidemark.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Has no more threads than it has had tasks at once. Left to itself, the JDK's pool starts a thread
 * for each task until it is full, however many are idle.
 */
final class ElasticPool extends ThreadPoolExecutor {
  private final AtomicInteger unfinished = new AtomicInteger();

  ElasticPool(String name, int maxThreads, BlockingQueue<Runnable> queue) {
    super(1, maxThreads, 30, SECONDS, queue);
    ThreadFactory threads = new DefaultThreadFactory(name, true);
    setThreadFactory(
        worker ->
            threads.newThread(
                () -> {
                  worker.run();
                  replaceRetiredThread();
                }));
    allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable task) {
    int needed = Math.min(unfinished.incrementAndGet(), getMaximumPoolSize());
    if (needed > getCorePoolSize()) {
      growTo(needed);
    }
    try {
      super.execute(task);
    } catch (RejectedExecutionException e) {
      unfinished.decrementAndGet();
      throw e;
    }
    replaceRetiredThread();
  }

  /**
   * A task can be queued for an idle thread that is just retiring. The JDK would leave it to the
   * others, which may all be blocked. Either side can come last, so both look.
   */
  private void replaceRetiredThread() {
    if (!getQueue().isEmpty()) {
      prestartCoreThread();
    }
  }

  /** Sets the limit, and starts threads up to it for the tasks that are queued. */
  synchronized void resize(int threads) {
    setMaximumPoolSize(Math.max(threads, getMaximumPoolSize()));
    setCorePoolSize(threads);
    setMaximumPoolSize(threads);
  }

  private synchronized void growTo(int threads) {
    setCorePoolSize(Math.min(Math.max(threads, getCorePoolSize()), getMaximumPoolSize()));
  }

  @Override
  protected void afterExecute(Runnable task, @Nullable Throwable failure) {
    unfinished.decrementAndGet();
  }
}
