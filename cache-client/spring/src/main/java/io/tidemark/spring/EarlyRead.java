package io.tidemark.spring;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.client.Integration;
import io.tidemark.client.Integration.Moment;
import io.tidemark.client.TransactionScope;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The read of a reactive method whose caller may block. It begins with the call, so that on a miss
 * the method's body runs on its caller's thread, as it would uncached.
 *
 * <p>The load then needs a subscriber, who may come late or never. So it is soon given up, and a
 * subscription that cannot take it over reads again.
 */
final class EarlyRead {
  private static final Duration SUBSCRIBER_PATIENCE = Duration.ofMillis(100);

  /** What the body returned, and the circumstances in which it may have read the source. */
  private record Body(
      Flux<Object> values,
      @Nullable ActiveLoad load,
      @Nullable Moment began,
      @Nullable Transaction transaction) {}

  private final Call call;
  private final ReactiveResult type;
  private final Integration integration;
  private final Transactions transactions;
  private final Thread caller = Thread.currentThread();
  private final CompletableFuture<@Nullable Object> source = new CompletableFuture<>();
  private final AtomicBoolean settled = new AtomicBoolean();
  private final long logVersion;
  private final CompletableFuture<@Nullable Object> result;
  private final long answeredAt;
  private volatile @Nullable Body body;

  EarlyRead(Call call, ReactiveResult type, Writes.@Nullable Run run) {
    this.call = call;
    this.type = type;
    this.integration = call.services.integration();
    this.transactions = call.services.transactions();
    this.logVersion = integration.logVersion();
    this.result = call.readAsync(this::invoke, run);
    this.answeredAt = System.nanoTime();
  }

  /** What the body returned, if it has been called. */
  @Nullable Flux<Object> values() {
    Body called = body;
    return called == null ? null : called.values;
  }

  /** The result, if a subscriber who comes now can have it. Only the first can. */
  @Nullable CompletableFuture<@Nullable Object> takeOver(ContextView context) {
    Body called = body;
    if (called != null && transactions.isInTransaction()) {
      giveUp(); // It may have written since the call.
    }
    if (!settled.compareAndSet(false, true)) {
      return null;
    }
    if (called == null) {
      boolean current =
          integration.logVersion() == logVersion
              && !transactions.hasEvicted()
              && System.nanoTime() - answeredAt < SUBSCRIBER_PATIENCE.toNanos();
      return current || result.isCompletedExceptionally() ? result : null;
    }
    var unused =
        type.collect(called.values, called.load, context)
            .whenComplete(
                (value, failure) -> {
                  if (failure == null) {
                    source.complete(value);
                  } else {
                    source.completeExceptionally(failure);
                  }
                });
    return result;
  }

  void giveUp() {
    if (settled.compareAndSet(false, true)) {
      source.completeExceptionally(new CancellationException("nobody has subscribed"));
    }
  }

  /** A read of its own, for a subscriber who could not take over. */
  CompletableFuture<@Nullable Object> readAgain(
      ContextView context, Writes.@Nullable Run run, Supplier<Flux<Object>> lateCall) {
    Body called = body;
    Moment now = transactions.dataAge();
    Moment began =
        called == null || called.began == null || now == null ? null : called.began.earlier(now);
    // A body that is called only now may lack its caller's thread-locals.
    boolean shareable =
        began != null
            && called != null
            && (called.transaction == null || called.transaction.equals(transactions.current()));
    try (TransactionScope scope =
        integration.openTransactionScope(began != null ? began : integration.now())) {
      return call.readAsync(
          () -> {
            ActiveLoad load = ActiveLoad.current();
            if (!shareable) {
              scope.markWritten();
            }
            if (called != null && called.load != null && load != null) {
              integration.continueFrom(load.load, called.load.load);
            }
            return type.collect(called != null ? called.values : lateCall.get(), load, context);
          },
          run);
    }
  }

  private CompletableFuture<@Nullable Object> invoke() {
    ActiveLoad load = ActiveLoad.current();
    Moment began = transactions.dataAge();
    Flux<Object> values = type.toFlux(call.proceed());
    if (!Thread.currentThread().equals(caller)) {
      return type.collect(
          values, load, Context.empty()); // A refresh in the background, or an audit.
    }
    body = new Body(values, load, began, transactions.current());
    CompletableFuture.delayedExecutor(
            SUBSCRIBER_PATIENCE.toNanos(), NANOSECONDS, integration.executor())
        .execute(this::giveUp);
    return source;
  }
}
