package io.tidemark.publisher;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.AbstractThrowableAssert;

/** Waits that end a hung test. None of them measures speed. */
final class Outcomes {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private Outcomes() {}

  static <T> T resultOf(CompletableFuture<T> future) {
    return future.copy().orTimeout(PATIENCE.toSeconds(), SECONDS).join();
  }

  static AbstractThrowableAssert<?, ?> failureOf(CompletableFuture<?> future) {
    Throwable failure = resultOf(future.handle((value, thrown) -> thrown));
    return assertThat(failure).isInstanceOf(PublishException.class);
  }

  /** Returns false if interrupted. */
  static boolean waitFor(CountDownLatch latch) {
    try {
      assertThat(latch.await(PATIENCE.toSeconds(), SECONDS)).as("latch opened").isTrue();
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }

  static void assertNoThreadIsLeft() {
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.startsWith("tidemark-") || name.startsWith("kafka-producer"));
  }
}
