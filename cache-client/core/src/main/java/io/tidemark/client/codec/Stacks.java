package io.tidemark.client.codec;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Gives a deeply nested value the stack that it needs. Reading and writing recurse, and a value
 * that one thread could write must be readable by any other, however deep that one is already.
 */
final class Stacks {
  /** The most levels of nesting in a value. An object with stream hooks takes up to four. */
  static final int MAX_DEPTH = 12_000;

  /** A level takes at most about 1.4 KB of stack, before it is compiled. */
  private static final int CALLER_DEPTH = 400;

  private static final long LARGE_STACK = 32 << 20;

  /** Work that gives up with a {@code StackOverflowError} beyond {@code room} levels. */
  interface Work<T> {
    T run(int room) throws IOException;
  }

  private Stacks() {}

  /** Runs it on this thread, or else again on one of its own, which ends with it. */
  static <T> T run(Work<T> work) throws IOException {
    try {
      return work.run(CALLER_DEPTH);
    } catch (StackOverflowError tooDeep) {
      return runOnLargeStack(work);
    }
  }

  /** Whether a value may be this deep. Throws if it may, but not on this thread. */
  static boolean allows(long depth, int room) {
    if (depth > room && room < MAX_DEPTH) {
      throw new StackOverflowError();
    }
    return depth <= MAX_DEPTH;
  }

  private static <T> T runOnLargeStack(Work<T> work) throws IOException {
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable task =
        () -> {
          try {
            result.complete(work.run(MAX_DEPTH));
          } catch (IOException | RuntimeException | Error e) {
            result.completeExceptionally(e);
          }
        };
    Thread thread = new Thread(null, task, "tidemark-deep-value", LARGE_STACK);
    thread.setDaemon(true);
    thread.start();
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e;
    }
  }
}
