package io.tidemark.differential.threads;

import static io.tidemark.differential.threads.Ambient.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.context.ContextRegistry;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** A cached method sees what its caller has on its thread, as it does uncached. */
class CallerContextIT extends Differential {
  @ParameterizedTest
  @EnumSource
  void aPlainMethod(Ambient ambient) {
    SHARED.compareWithRedis(twoUsers(ambient, (methods, key) -> methods.plain(key, ambient)));
  }

  @ParameterizedTest
  @EnumSource
  void aFuture(Ambient ambient) {
    check(ambient, (methods, key) -> methods.future(key, ambient).join());
  }

  @ParameterizedTest
  @EnumSource
  void aFutureWithSync(Ambient ambient) {
    check(ambient, (methods, key) -> methods.syncFuture(key, ambient).join());
  }

  @ParameterizedTest
  @EnumSource
  void aFutureThatRunsOnSpringsExecutor(Ambient ambient) {
    check(ambient, (methods, key) -> methods.submitted(key, ambient).join());
  }

  @ParameterizedTest
  @EnumSource
  void anAsyncMethod(Ambient ambient) {
    check(ambient, (methods, key) -> methods.async(key, ambient).join());
  }

  @ParameterizedTest
  @EnumSource
  void aMonoThatLooksWhenItIsBuilt(Ambient ambient) {
    check(ambient, (methods, key) -> methods.eagerMono(key, ambient).block());
  }

  @ParameterizedTest
  @EnumSource
  void aMonoThatLooksWhenItIsSubscribed(Ambient ambient) {
    check(ambient, (methods, key) -> methods.lazyMono(key, ambient).block());
  }

  @ParameterizedTest
  @EnumSource
  void aFlux(Ambient ambient) {
    check(ambient, (methods, key) -> methods.flux(key, ambient).blockLast());
  }

  @Test
  void aMonoSeesReactorsContext() {
    check(
        TENANT,
        (methods, key) -> methods.contextual(key).contextWrite(Context.of("tenant", key)).block());
  }

  @Test
  void aMonoOnAnEventLoopSeesReactorsContext() {
    check(
        TENANT,
        (methods, key) ->
            onEventLoop(() -> methods.contextual(key))
                .contextWrite(Context.of("tenant", key))
                .block());
  }

  @Test
  void aMonoOnAnEventLoopSeesARegisteredThreadLocal() {
    withAccessor(
        () ->
            check(
                TENANT,
                (methods, key) ->
                    onEventLoop(() -> TENANT.with(key, () -> methods.eagerMono(key, TENANT)))
                        .block()));
  }

  @Test
  void aFutureOnAnEventLoopSeesARegisteredThreadLocal() {
    withAccessor(
        () ->
            check(
                TENANT,
                (methods, key) ->
                    onEventLoop(
                            () ->
                                Mono.fromFuture(
                                    TENANT.with(key, () -> methods.future(key, TENANT))))
                        .block()));
  }

  @ParameterizedTest(name = "looks when it is built: {0}")
  @ValueSource(booleans = {true, false})
  void aMonoOnAnEventLoopSeesAThreadLocalThatReactorRestores(boolean eager) {
    Hooks.enableAutomaticContextPropagation();
    try {
      withAccessor(
          () ->
              check(
                  TENANT,
                  (methods, key) ->
                      onEventLoop(
                              () ->
                                  eager
                                      ? methods.eagerMono(key, TENANT)
                                      : methods.lazyMono(key, TENANT))
                          .contextWrite(Context.of("tenant", key))
                          .block()));
    } finally {
      Hooks.disableAutomaticContextPropagation();
    }
  }

  @Test
  void anEventLoopGoesOnWhileItsCallersWaitForALoad() {
    SHARED.compareWithUncached(
        run -> {
          Scheduler loop = Schedulers.newSingle("loop", true);
          try {
            CompletableFuture<String> reply = new CompletableFuture<>();
            Mono<String> read =
                Mono.defer(() -> run.a(Methods.class).pending(run.id, reply)).subscribeOn(loop);
            List<CompletableFuture<String>> callers = List.of(read.toFuture(), read.toFuture());
            loop.schedule(() -> reply.complete("tea"));
            for (CompletableFuture<String> caller : callers) {
              assertThat(caller).succeedsWithin(Duration.ofMillis(1500)).isEqualTo("tea");
            }
          } finally {
            loop.dispose();
          }
        });
  }

  private static void check(Ambient ambient, BiFunction<Methods, String, String> read) {
    SHARED.compareWithUncached(twoUsers(ambient, read));
  }

  /** Each user reads a key of their own name, first on A and then on B. */
  private static ThrowingConsumer<Run> twoUsers(
      Ambient ambient, BiFunction<Methods, String, String> read) {
    return run -> {
      for (String user : List.of("ann" + run.id, "bob" + run.id)) {
        run.expectOnBoth(
            Methods.class, methods -> ambient.with(user, () -> read.apply(methods, user)), user);
      }
      run.expectLoads("for two users", 2);
    };
  }

  private static Mono<String> onEventLoop(Supplier<Mono<String>> call) {
    return Mono.defer(call).subscribeOn(Schedulers.parallel());
  }

  private static void withAccessor(Runnable work) {
    ContextRegistry.getInstance()
        .registerThreadLocalAccessor("tenant", TENANT::get, TENANT::set, () -> TENANT.set(null));
    try {
      work.run();
    } finally {
      ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
    }
  }

  @Service
  @CacheConfig(cacheNames = "perUser")
  static class Methods {
    @Autowired private Source source;
    @Autowired private AsyncTaskExecutor executor;

    @Cacheable(key = "#key")
    public String plain(String key, Ambient ambient) {
      return look(ambient);
    }

    @Cacheable(key = "#key")
    public CompletableFuture<String> future(String key, Ambient ambient) {
      return CompletableFuture.completedFuture(look(ambient));
    }

    @Cacheable(key = "#key", sync = true)
    public CompletableFuture<String> syncFuture(String key, Ambient ambient) {
      return CompletableFuture.completedFuture(look(ambient));
    }

    @Cacheable(key = "#key")
    public CompletableFuture<String> submitted(String key, Ambient ambient) {
      return executor.submitCompletable(() -> look(ambient));
    }

    @Async
    @Cacheable(key = "#key")
    public CompletableFuture<String> async(String key, Ambient ambient) {
      return CompletableFuture.completedFuture(look(ambient));
    }

    @Cacheable(key = "#key")
    public Mono<String> eagerMono(String key, Ambient ambient) {
      return Mono.just(look(ambient));
    }

    @Cacheable(key = "#key")
    public Mono<String> lazyMono(String key, Ambient ambient) {
      return Mono.fromSupplier(() -> look(ambient));
    }

    @Cacheable(key = "#key")
    public Flux<String> flux(String key, Ambient ambient) {
      return Flux.defer(() -> Flux.just("heading", look(ambient)));
    }

    @Cacheable
    public Mono<String> contextual(String key) {
      return Mono.deferContextual(
          context -> Mono.just(source.loaded(context.getOrDefault("tenant", "nobody"))));
    }

    @Cacheable(key = "#id")
    public Mono<String> pending(int id, CompletableFuture<String> reply) {
      return Mono.fromFuture(reply);
    }

    private String look(Ambient ambient) {
      return source.loaded(Objects.requireNonNullElse(ambient.get(), "nobody"));
    }
  }
}
