package io.tidemark.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * The type of a method that returns a {@code Mono}, a {@code Flux} or the like. A {@code Flux} is
 * cached as a list.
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
    Flux<Object> values = new ReactiveCall(call, this).start();
    // Unlike Mono.from, this holds the value back until the evictions have been made.
    return adapter.fromPublisher(many ? values : values.singleOrEmpty());
  }

  Flux<Object> toFlux(@Nullable Object returned) {
    return returned == null ? Flux.empty() : Flux.from(adapter.toPublisher(returned));
  }

  /** What is cached for these elements. */
  @Nullable Object valueOf(List<Object> elements) {
    if (many) {
      return List.copyOf(elements);
    }
    return elements.isEmpty() ? null : elements.get(0);
  }

  /** Others may be waiting for the load, so a subscriber who cancels does not end it. */
  Flux<Object> elementsOf(CompletableFuture<@Nullable Object> cached) {
    Mono<Object> value = Mono.fromFuture(cached, true);
    return many ? value.flatMapIterable(list -> (List<?>) list) : value.flux();
  }

  /** Subscribes to a method's result, as part of {@code load}. */
  CompletableFuture<@Nullable Object> collect(
      Flux<Object> values, @Nullable ActiveLoad load, ContextView subscribers) {
    return ActiveLoad.within(
        load,
        () ->
            within(load, values)
                .contextWrite(subscribers)
                .collectList()
                .toFuture()
                .thenApply(this::valueOf));
  }

  /** The load goes into the context, where cached methods further up the pipeline find it. */
  static Flux<Object> within(@Nullable ActiveLoad load, Flux<Object> values) {
    return load == null
        ? values
        : values.contextWrite(context -> context.put(ActiveLoad.class, load));
  }
}
