package io.tidemark.spring;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Failures as their causes, without the wrappers that futures and lambdas would add. */
final class Futures {
  static final CompletableFuture<?> DONE = CompletableFuture.allOf();

  private Futures() {}

  static void join(CompletableFuture<?> bounded) {
    try {
      bounded.join();
    } catch (CompletionException e) {
      throw rethrow(cause(e));
    }
  }

  static Throwable cause(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }

  /** For an exception that the intercepted method has declared. */
  @SuppressWarnings("unchecked")
  static <X extends Throwable> RuntimeException rethrow(Throwable failure) throws X {
    throw (X) failure;
  }
}
