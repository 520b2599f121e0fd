package io.tidemark.client;

import static io.tidemark.client.WithoutRedis.until;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.client.WithoutRedis.Gate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ElasticPoolTest {
  private final ElasticPool pool = new ElasticPool("test", 4, new LinkedBlockingQueue<>(2));
  private final CompletableFuture<Void> release = new CompletableFuture<>();

  @AfterEach
  void stop() {
    release.complete(null);
    pool.shutdown();
  }

  @Test
  void tasksOneAfterAnotherShareAThread() {
    for (int i = 1; i <= 10; i++) {
      int submitted = i;
      pool.execute(() -> {});
      until(() -> pool.getCompletedTaskCount() == submitted);
    }

    assertThat(pool.getLargestPoolSize()).isEqualTo(1);
  }

  @Test
  void blockedTasksFillTheThreadsAndThenTheQueue() throws InterruptedException {
    CountDownLatch running = new CountDownLatch(4);
    for (int i = 0; i < 4; i++) {
      pool.execute(
          () -> {
            running.countDown();
            release.join();
          });
      assertThat(pool.getQueue()).isEmpty();
    }
    assertThat(running.await(10, SECONDS)).isTrue();

    pool.execute(() -> {});
    pool.execute(() -> {});

    assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
    release.complete(null);
    pool.shutdown();
    assertThat(pool.awaitTermination(10, SECONDS)).isTrue();
    assertThat(pool.getCompletedTaskCount()).isEqualTo(6);
  }

  @Test
  void aTaskQueuedAsAThreadRetiresDoesNotWaitForABlockedOne() throws InterruptedException {
    Gate retiring = new Gate();
    ElasticPool racing =
        new ElasticPool(
            "test",
            4,
            new LinkedBlockingQueue<>() {
              @Override
              public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
                Runnable task = poll();
                if (task == null) {
                  retiring.pass();
                }
                return task;
              }
            });
    racing.execute(release::join);
    racing.execute(() -> {});
    retiring.awaitArrival();

    CompletableFuture<Void> late = CompletableFuture.runAsync(() -> {}, racing);
    retiring.open();

    assertThat(late).succeedsWithin(10, SECONDS);
  }

  @Test
  void aThreadRetiringAsATaskIsQueuedIsReplaced() throws InterruptedException {
    Gate retiring = new Gate();
    CompletableFuture<Thread> retiree = new CompletableFuture<>();
    ElasticPool racing =
        new ElasticPool(
            "test",
            4,
            new LinkedBlockingQueue<>() {
              @Override
              public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
                retiring.pass();
                return poll();
              }

              @Override
              public boolean offer(Runnable task) {
                retiring.open();
                until(() -> !retiree.join().isAlive());
                return super.offer(task);
              }
            });
    racing.execute(release::join);
    racing.execute(() -> retiree.complete(Thread.currentThread()));
    retiring.awaitArrival();

    assertThat(CompletableFuture.runAsync(() -> {}, racing)).succeedsWithin(10, SECONDS);
  }
}
