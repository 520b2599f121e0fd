package io.tidemark.spring;

import io.netty.util.internal.ThreadExecutorMap;
import reactor.core.scheduler.Schedulers;

/** What kind of thread this is. */
final class Threads {
  private Threads() {}

  /** False on Netty's event loops, and on whatever Reactor knows as non-blocking. */
  static boolean mayBlock() {
    return !Schedulers.isInNonBlockingThread() && ThreadExecutorMap.currentExecutor() == null;
  }
}
