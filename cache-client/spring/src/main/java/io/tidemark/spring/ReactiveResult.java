package io.tidemark.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * A method that returns a {@code Mono}, a {@code Flux} or the like. Nothing is begun until it is
 * subscribed to, and each subscription is a read of its own. A {@code Flux} is cached as a list.
 */
final class ReactiveResult {
  final ResolvableType valueType;

  private final ReactiveAdapter adapter;
  private final boolean many;

  private ReactiveResult(ReactiveAdapter adapter, ResolvableType element) {
    this.adapter = adapter;
    this.many = adapter.isMultiValue();
    this.valueType = many ? ResolvableType.forClassWithGenerics(List.class, element) : element;
  }

  /** Null if the method is not reactive. */
  static @Nullable ReactiveResult of(Method method, ResolvableType returned) {
    ReactiveAdapterRegistry adapters = ReactiveAdapterRegistry.getSharedInstance();
    if (KotlinDetector.isSuspendingFunction(method)) {
      // Advice sees a suspending function as one that returns a Mono, or a Flux for a Flow.
      boolean flow = returned.toClass().getName().equals("kotlinx.coroutines.flow.Flow");
      return new ReactiveResult(
          requireNonNull(adapters.getAdapter(flow ? Flux.class : Mono.class)),
          flow ? returned.getGeneric() : returned);
    }
    ReactiveAdapter adapter = adapters.getAdapter(returned.toClass());
    return adapter == null
        ? null
        : new ReactiveResult(
            adapter,
            returned.hasGenerics() ? returned.getGeneric() : ResolvableType.forClass(Object.class));
  }

  Object run(Call call) {
    ActiveLoad whenCalled = ActiveLoad.current();
    Flux<Object> values =
        Flux.deferContextual(
            context -> {
              ActiveLoad here = ActiveLoad.current();
              ActiveLoad outer =
                  context.getOrDefault(ActiveLoad.class, here != null ? here : whenCalled);
              return ActiveLoad.within(outer, () -> subscribe(call, context, outer));
            });
    // Unlike Mono.from, this holds the value back until the evictions have been made.
    return adapter.fromPublisher(many ? values : values.singleOrEmpty());
  }

  private Flux<Object> subscribe(Call call, ContextView context, @Nullable ActiveLoad outer) {
    TransactionSynchronizationManager transaction = transactionIn(context);
    Writes.Run run =
        call.beginWrites(
            transaction == null
                ? null
                : changes -> defer(changes, transaction, call.services.evictions()));
    // We cannot tell when a reactive transaction began, or whether it has written.
    boolean cached = call.reads() && transaction == null;
    Supplier<Flux<Object>> source = () -> cached ? read(call, context, run) : stream(call, run);
    if (run == null) {
      return source.get();
    }
    List<Object> seen = new ArrayList<>();
    return await(run.before())
        .thenMany(Flux.defer(() -> ActiveLoad.within(outer, source)))
        .doOnNext(seen::add)
        .doOnError(failure -> run.afterFailure())
        .doOnCancel(run::afterFailure)
        .concatWith(Mono.defer(() -> await(run.after(valueOf(seen)))));
  }

  /** Others may be waiting for the load, so a subscriber who cancels does not end it. */
  private Flux<Object> read(Call call, ContextView context, Writes.@Nullable Run run) {
    Call.AsyncInvoker invoker =
        () -> invoke(call).contextWrite(context).collectList().toFuture().thenApply(this::valueOf);
    Mono<Object> value = Mono.fromFuture(call.readAsync(invoker, run), true);
    return many ? value.flatMapIterable(list -> (List<?>) list) : value.flux();
  }

  private Flux<Object> stream(Call call, Writes.@Nullable Run run) {
    Supplier<Flux<Object>> invocation =
        () -> {
          ActiveLoad load = ActiveLoad.current();
          if (load == null || call.method.tags == null) {
            return invoke(call);
          }
          List<Object> seen = new ArrayList<>();
          return invoke(call)
              .doOnNext(seen::add)
              .doOnComplete(() -> call.invoked(load, valueOf(seen), run));
        };
    return run == null ? invocation.get() : run.within(invocation);
  }

  /** The load goes into the context, where cached methods further up the pipeline find it. */
  private Flux<Object> invoke(Call call) {
    ActiveLoad load = ActiveLoad.current();
    Object returned = call.proceed();
    Flux<Object> values =
        returned == null ? Flux.empty() : Flux.from(adapter.toPublisher(returned));
    return load == null
        ? values
        : values.contextWrite(context -> context.put(ActiveLoad.class, load));
  }

  private @Nullable Object valueOf(List<Object> elements) {
    if (many) {
      return elements;
    }
    return elements.isEmpty() ? null : elements.get(0);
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
                : await(evictions.offIoThread(evictions.send(changes.evictionsOnly()))).then();
          }
        });
    return Futures.DONE;
  }
}
