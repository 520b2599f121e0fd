package io.tidemark.spring;

import static java.util.Objects.requireNonNull;

import io.tidemark.client.Integration;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends changes on their way: now or after the commit, by Kafka or by the outbox. */
final class Evictions {
  /** By then the relay has brought the event back, or its health check has long been failing. */
  private static final Executor AFTER_RELAY =
      CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES, Runnable::run);

  private final Integration integration;
  private final Transactions transactions;
  private final boolean publishes;
  private final @Nullable JdbcOutbox outbox;
  private final Duration timeout;

  Evictions(
      Integration integration,
      Transactions transactions,
      boolean publishes,
      @Nullable JdbcOutbox outbox,
      Duration timeout) {
    this.integration = integration;
    this.transactions = transactions;
    this.publishes = publishes;
    this.outbox = outbox;
    this.timeout = timeout;
  }

  boolean arePossible() {
    return publishes || outbox != null;
  }

  void requirePossible() {
    if (!arePossible()) {
      throw new IllegalStateException(
          "this service cannot evict or put, because other instances would not hear of it: set tidemark.kafka or tidemark.outbox");
    }
  }

  /** The result may complete on one of the client's I/O threads. */
  CompletableFuture<?> submit(Changes changes) {
    if (changes.isEmpty()) {
      return Futures.DONE;
    }
    requirePossible();
    Transaction transaction = transactions.current();
    if (transaction == null || !transaction.isOpen()) {
      return send(changes);
    }
    if (outbox != null && outbox.addToTransaction(changes.events())) {
      transaction.obeyAfterCommit(changes, this);
    } else {
      transaction.sendAfterCommit(changes, this);
    }
    return Futures.DONE;
  }

  /**
   * In a transaction it is repeated after the commit, since others load the old value until then.
   */
  CompletableFuture<?> submitAtOnce(Changes changes) {
    Transaction transaction = transactions.current();
    if (transaction != null && transaction.isOpen()) {
      var unused = submit(changes);
    }
    return send(changes);
  }

  CompletableFuture<?> send(Changes changes) {
    if (changes.isEmpty()) {
      return Futures.DONE;
    }
    requirePossible();
    if (!publishes) {
      obey(changes);
      return CompletableFuture.runAsync(
              () -> requireNonNull(outbox).commit(changes.events()), integration.executor())
          .orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
          .exceptionally(failure -> fail("the outbox", failure));
    }
    return CompletableFuture.allOf(
            changes.events().stream()
                .map(event -> integration.publish(event, changes.putsOf(event), timeout))
                .toArray(CompletableFuture[]::new))
        .exceptionally(failure -> fail("Kafka", failure));
  }

  /**
   * The same result, on a thread that may run the application's code. If this one may block, it
   * waits, so that what is chained to the result keeps its thread-locals.
   */
  CompletableFuture<?> offIoThread(CompletableFuture<?> sent, boolean mayBlock) {
    if (mayBlock) {
      sent.handle((done, failure) -> done).join();
    }
    return sent.isDone()
        ? sent
        : sent.whenCompleteAsync((done, failure) -> {}, integration.executor());
  }

  /** For changes that are in the outbox, and reach the log only with the relay's delay. */
  void obey(Changes changes) {
    changes.events().forEach(event -> AFTER_RELAY.execute(integration.obey(event)));
  }

  private Void fail(String carrier, Throwable failure) {
    Throwable cause = Futures.cause(failure);
    String problem =
        cause instanceof TimeoutException
            ? "has not taken an eviction within tidemark.eviction-timeout (%d ms)"
                .formatted(timeout.toMillis())
            : "did not take an eviction: " + cause.getMessage();
    throw new InvalidationFailedException(carrier + " " + problem, cause);
  }
}
