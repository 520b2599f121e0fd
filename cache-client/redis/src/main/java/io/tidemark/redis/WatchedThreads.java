package io.tidemark.redis;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ThreadFactory;

/** Makes the threads of loops that should run until they are closed, and notices if one ends. */
public final class WatchedThreads {
  private volatile boolean ended;

  public ThreadFactory named(String name) {
    ThreadFactory threads = new DefaultThreadFactory("tidemark-" + name, true);
    return loop ->
        threads.newThread(
            () -> {
              try {
                loop.run();
              } finally {
                ended = true;
              }
            });
  }

  public boolean anyHasEnded() {
    return ended;
  }
}
