package io.tidemark.springtest;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A place where a thread stops until the test lets it go on. */
final class Gate {
  private final CompletableFuture<Void> reached = new CompletableFuture<>();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();

  void pass() {
    reached.complete(null);
    opened.orTimeout(20, TimeUnit.SECONDS).join();
  }

  void awaitArrival() {
    reached.orTimeout(20, TimeUnit.SECONDS).join();
  }

  void open() {
    opened.complete(null);
  }
}
