package io.tidemark.differential.harness;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Holds a cached method until the case lets it go on. */
public final class Gate {
  private final CompletableFuture<Void> arrived = new CompletableFuture<>();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();

  public void pass() {
    arrived.complete(null);
    opened.orTimeout(15, TimeUnit.SECONDS).join();
  }

  public void awaitArrival() throws Exception {
    arrived.get();
  }

  public void open() {
    opened.complete(null);
  }
}
