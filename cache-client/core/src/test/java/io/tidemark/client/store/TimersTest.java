package io.tidemark.client.store;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TimersTest {
  @Test
  void aPeriodicTaskOutlivesItsErrors() throws Exception {
    try (Timers timers = new Timers()) {
      CountDownLatch rounds = new CountDownLatch(3);
      timers.repeat(
          1,
          () -> {
            rounds.countDown();
            throw new StackOverflowError();
          });

      assertThat(rounds.await(20, SECONDS)).isTrue();
    }
  }

  @Test
  void aDeadlineIsKeptThoughTheHeapWasFull() throws Exception {
    try (Timers timers = new Timers()) {
      CompletableFuture<Integer> work = new CompletableFuture<>();
      AtomicInteger tries = new AtomicInteger();
      timers.unless(
          work,
          1,
          () -> {
            if (tries.incrementAndGet() < 3) {
              throw new OutOfMemoryError();
            }
            work.complete(tries.get());
          });

      assertThat(work.get(20, SECONDS)).isEqualTo(3);
    }
  }
}
