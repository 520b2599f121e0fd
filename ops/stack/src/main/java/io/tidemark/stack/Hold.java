package io.tidemark.stack;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;

/** A stop in one direction of one connection, set by {@link Faults}. Closing it releases it. */
public final class Hold implements AutoCloseable {
  private static final int AWAIT_SECONDS = 30;

  private final String description;
  private final CountDownLatch held = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);
  private volatile Runnable cutConnection = () -> {};

  Hold(String description) {
    this.description = description;
  }

  /** Waits, for at most 30 seconds, until traffic has reached this hold. */
  public void awaitHeld() {
    try {
      if (!held.await(AWAIT_SECONDS, SECONDS)) {
        throw new StackException("saw no " + description + " in " + AWAIT_SECONDS + " s");
      }
    } catch (InterruptedException e) {
      throw StackException.interrupted(e);
    }
  }

  /** Lets the traffic go on. A hold that nothing has reached yet is called off. */
  public void release() {
    released.countDown();
  }

  /** Cuts the connection, discarding what was held. Waits first until something is. */
  public void drop() {
    awaitHeld();
    cutConnection.run();
  }

  @Override
  public void close() {
    release();
  }

  void attachTo(ProxiedConnection connection) {
    cutConnection = connection::close;
  }

  void block() throws InterruptedException {
    held.countDown();
    released.await();
  }
}
