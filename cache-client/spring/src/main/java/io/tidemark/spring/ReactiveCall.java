package io.tidemark.spring;

import io.tidemark.client.Integration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * One call of a reactive method. Each subscription reads, puts and evicts for itself.
 *
 * <p>The method's body runs during the call, as it would uncached, unless there is a cached value.
 * An event loop cannot wait to find that out, so there the body runs on a subscription's miss, with
 * those of the caller's thread-locals that can be carried.
 */
final class ReactiveCall {
  private final Call call;
  private final ReactiveResult type;
  private final @Nullable ActiveLoad whenCalled = ActiveLoad.current();
  private final Executor asCaller = Integration.withCallerContext();
  private final Writes.@Nullable Run firstRun;
  private final AtomicBoolean subscribed = new AtomicBoolean();
  private @Nullable EarlyRead early;
  private @Nullable Flux<Object> body;

  ReactiveCall(Call call, ReactiveResult type) {
    this.call = call;
    this.type = type;
    this.firstRun = call.beginWrites(true);
  }

  Flux<Object> start() {
    if (!call.reads()) {
      try {
        body =
            type.toFlux(
                firstRun == null
                    ? call.proceed()
                    : firstRun.<@Nullable Object>within(call::proceed));
      } catch (Throwable failure) {
        body = Flux.error(failure);
      }
    } else if (Threads.mayBlock()) {
      early = new EarlyRead(call, type, firstRun);
      body = early.values();
    }
    return Flux.deferContextual(
        context -> {
          ActiveLoad here = ActiveLoad.current();
          ActiveLoad outer =
              context.getOrDefault(ActiveLoad.class, here != null ? here : whenCalled);
          return ActiveLoad.within(outer, () -> subscribe(context, outer));
        });
  }

  private Flux<Object> subscribe(ContextView context, @Nullable ActiveLoad outer) {
    // A body that has already run may hold a value from then, which is too old to put again.
    Writes.Run run =
        subscribed.compareAndSet(false, true) ? firstRun : call.beginWrites(body == null);
    TransactionSynchronizationManager transaction = transactionIn(context);
    // We cannot tell when a reactive transaction began, or whether it has written.
    boolean cached = call.reads() && transaction == null;
    if (early != null && (!cached || !Objects.equals(outer, whenCalled))) {
      early.giveUp(); // It knew nothing of the transaction, or of the load that must inherit from
      // it.
    }
    Supplier<Flux<Object>> source =
        () -> cached ? type.elementsOf(read(context, run)) : stream(run);
    if (run == null) {
      return source.get();
    }
    if (transaction != null) {
      run.deferral = changes -> defer(changes, transaction, call.services.evictions());
    }
    List<Object> seen = new ArrayList<>();
    return await(run.before)
        .thenMany(Flux.defer(() -> ActiveLoad.within(outer, source)))
        .doOnNext(seen::add)
        .doOnError(failure -> run.afterFailure())
        .doOnCancel(run::afterFailure)
        .concatWith(Mono.defer(() -> await(run.after(type.valueOf(seen)))));
  }

  private CompletableFuture<@Nullable Object> read(ContextView context, Writes.@Nullable Run run) {
    if (early == null) {
      return call.readAsync(() -> type.collect(callLate(), ActiveLoad.current(), context), run);
    }
    CompletableFuture<@Nullable Object> begun = early.takeOver(context);
    return begun != null ? begun : early.readAgain(context, run, this::callLate);
  }

  private Flux<Object> stream(Writes.@Nullable Run run) {
    Supplier<Flux<Object>> invocation =
        () -> {
          ActiveLoad load = ActiveLoad.current();
          Flux<Object> values = ReactiveResult.within(load, body != null ? body : callLate());
          if (load == null || call.method.tags == null) {
            return values;
          }
          List<Object> seen = new ArrayList<>();
          return values
              .doOnNext(seen::add)
              .doOnComplete(() -> call.invoked(load, type.valueOf(seen), run));
        };
    return run == null ? invocation.get() : run.within(invocation);
  }

  private Flux<Object> callLate() {
    List<Flux<Object>> returned = new ArrayList<>(1);
    asCaller.execute(() -> returned.add(type.toFlux(call.proceed())));
    return returned.get(0);
  }

  private static Mono<Object> await(CompletableFuture<?> work) {
    return Mono.fromFuture(work, true).then(Mono.empty());
  }

  private static @Nullable TransactionSynchronizationManager transactionIn(ContextView context) {
    return context
        .<TransactionContext>getOrEmpty(TransactionContext.class)
        .map(TransactionSynchronizationManager::new)
        .filter(manager -> manager.isActualTransactionActive() && manager.isSynchronizationActive())
        .orElse(null);
  }

  private static CompletableFuture<?> defer(
      Changes changes, TransactionSynchronizationManager transaction, Evictions evictions) {
    if (!transaction.isSynchronizationActive()) {
      return evictions.send(changes.evictionsOnly());
    }
    transaction.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public Mono<Void> afterCompletion(int status) {
            return status == STATUS_ROLLED_BACK
                ? Mono.empty()
                : await(
                        evictions.offIoThread(
                            evictions.send(changes.evictionsOnly()), Threads.mayBlock()))
                    .then();
          }
        });
    return Futures.DONE;
  }
}
