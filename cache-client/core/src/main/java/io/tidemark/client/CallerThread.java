package io.tidemark.client;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/**
 * An executor whose only thread is the one that waits for the result. A blocking read is thus the
 * asynchronous one, with its steps and its loader run by its caller.
 */
final class CallerThread implements Executor {
  private final Thread thread = Thread.currentThread();
  private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();

  @Override
  public void execute(Runnable step) {
    steps.add(step);
    wake();
  }

  /** Returns false if the thread is interrupted while there is nothing to do but wait. */
  boolean runUntil(CompletableFuture<?> done) {
    if (!done.isDone()) {
      var unused = done.whenComplete((result, failure) -> wake());
    }
    while (!done.isDone()) {
      Runnable step = steps.poll();
      if (step != null) {
        step.run();
      } else if (thread.isInterrupted()) {
        return false;
      } else {
        LockSupport.park(this);
      }
    }
    return true;
  }

  void runQueued() {
    for (Runnable step = steps.poll(); step != null; step = steps.poll()) {
      step.run();
    }
  }

  boolean hasQueued() {
    return !steps.isEmpty();
  }

  boolean isCurrent() {
    return Thread.currentThread().equals(thread);
  }

  private void wake() {
    if (!isCurrent()) {
      LockSupport.unpark(thread);
    }
  }
}
