package io.tidemark.acceptance;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;

/** A place where a thread stops until the test lets it go on. */
public final class Gate {
  private final CountDownLatch reached = new CountDownLatch(1);
  private final CountDownLatch opened = new CountDownLatch(1);

  public void pass() {
    reached.countDown();
    waitFor(opened, "the gate was never opened");
  }

  public void awaitArrival() {
    waitFor(reached, "nobody came to the gate");
  }

  public void open() {
    opened.countDown();
  }

  private static void waitFor(CountDownLatch latch, String otherwise) {
    try {
      if (!latch.await(60, SECONDS)) {
        throw new AssertionError(otherwise);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
