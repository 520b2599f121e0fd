package io.tidemark.differential.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.differential.harness.Application;
import io.tidemark.differential.harness.Background;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Gate;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import lombok.SneakyThrows;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/**
 * Sharing a load neither hangs code that works without it, nor passes on a caller's own failure.
 */
class SharedLoadIT extends Differential {
  private static final Duration WITHOUT_HANGING = Duration.ofSeconds(3);

  /** These have applications of their own, since a pool that they fill would fail other cases. */
  @ParameterizedTest(name = "sync: {0}")
  @ValueSource(booleans = {false, true})
  void fortyFuturesThatEachJoinAnotherAllFinish(boolean sync) {
    try (Application application = Application.of(Methods.class).withOneInstance()) {
      application.compareWithUncached(
          run -> {
            Methods methods = run.a(Methods.class);
            // The shield may hold some of the forty back, so those inside do not wait long for
            // them.
            CountDownLatch inside = new CountDownLatch(40);
            List<CompletableFuture<String>> pages = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
              int id = run.id + i;
              Callable<String> body =
                  () -> {
                    inside.countDown();
                    inside.await(300, TimeUnit.MILLISECONDS);
                    return methods.inner(id).join();
                  };
              pages.add(
                  Background.call(
                          () ->
                              (sync ? methods.syncFuture(id, body) : methods.future(id, body))
                                  .join())
                      .future());
            }
            for (int i = 0; i < 40; i++) {
              assertThat(pages.get(i))
                  .succeedsWithin(Duration.ofSeconds(5))
                  .isEqualTo("part " + (run.id + i));
            }
            run.expectLoads("of forty pages and their parts", 80);
          });
    }
  }

  @Test
  void aClientAndTheServiceThatItCallsCacheTheSameKey() {
    SHARED.compareWithRedis(run -> callsItsOwnKey(run, run.b(Methods.class)));
  }

  @Test
  void aMethodWaitsForAnotherThreadOfItsInstanceThatCachesTheSameKey() {
    SHARED.compareWithRedis(run -> callsItsOwnKey(run, run.a(Methods.class)));
  }

  private static void callsItsOwnKey(Run run, Methods service) {
    // The server's thread is there before the call, as it would be in another process.
    CompletableFuture<Void> request = new CompletableFuture<>();
    Background<String> server =
        Background.call(
            () -> {
              request.get();
              return service.plain(run.id, () -> "tea");
            });
    Background<String> client =
        Background.call(
            () ->
                run.a(Methods.class)
                    .plain(
                        run.id,
                        () -> {
                          request.complete(null);
                          return server.result();
                        }));

    assertThat(client.future()).succeedsWithin(WITHOUT_HANGING).isEqualTo("tea");
    run.expectOnBoth(Methods.class, methods -> methods.plain(run.id, () -> "again"), "tea");
    run.expectLoads("of the client and the service", 2);
  }

  @Test
  void aMethodCallsAnotherThatCachesTheSameKey() {
    SHARED.compareWithRedis(
        run -> {
          run.expectOnBoth(
              Methods.class,
              methods -> methods.plain(run.id, () -> methods.plain(run.id, () -> "tea")),
              "tea");
          run.expectLoads("of the two methods", 2);
        });
  }

  @Test
  void withSyncARegionLoadsOnce() {
    SHARED.compareWithUncached(
        run -> {
          Gate gate = new Gate();
          Background<String> first =
              Background.call(
                  () ->
                      run.a(Methods.class)
                          .sync(
                              run.id,
                              () -> {
                                gate.pass();
                                return "tea";
                              }));
          gate.awaitArrival();
          Background<String> second =
              Background.call(() -> run.b(Methods.class).sync(run.id, () -> "tea"))
                  .untilDoneOrWaiting();
          gate.open();

          assertThat(List.of(first.result(), second.result())).containsOnly("tea");
          run.expectLoads("for two callers", 1);
        });
  }

  enum Style {
    PLAIN,
    SYNC,
    FUTURE,
    MONO;

    String call(Methods methods, int id, Callable<String> body) {
      return switch (this) {
        case PLAIN -> methods.plain(id, body);
        case SYNC -> methods.sync(id, body);
        case FUTURE -> Mono.fromFuture(methods.future(id, body)).block();
        case MONO -> methods.mono(id, body).block();
      };
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "SYNC"})
  void anExpiredTokenFailsOnlyItsOwnCaller(Style style) {
    SHARED.compareWithRedis(
        run -> failsAlone(run, style, run.a(Methods.class), new TokenExpiredException()));
  }

  @ParameterizedTest
  @EnumSource(names = {"FUTURE", "MONO"})
  void anExpiredTokenFailsOnlyItsOwnAsynchronousCaller(Style style) {
    SHARED.compareWithUncached(
        run -> failsAlone(run, style, run.a(Methods.class), new TokenExpiredException()));
  }

  @Test
  void anExpiredTokenFailsNoCallerInAnotherInstance() {
    SHARED.compareWithRedis(
        run -> failsAlone(run, Style.PLAIN, run.b(Methods.class), new TokenExpiredException()));
  }

  @Test
  void aDenialOfAccessFailsOnlyItsOwnCaller() {
    SHARED.compareWithRedis(
        run ->
            failsAlone(
                run, Style.PLAIN, run.a(Methods.class), new AccessDeniedException("not for Ann")));
  }

  private static void failsAlone(Run run, Style style, Methods other, RuntimeException failure)
      throws Exception {
    Gate gate = new Gate();
    Background<String> ann =
        Background.call(
            () ->
                style.call(
                    run.a(Methods.class),
                    run.id,
                    () -> {
                      gate.pass();
                      throw failure;
                    }));
    gate.awaitArrival();
    Background<String> bob =
        Background.call(() -> style.call(other, run.id, () -> "tea")).untilDoneOrWaiting();
    gate.open();

    assertThatThrownBy(ann::result).cause().isSameAs(failure);
    assertThat(bob.result()).isEqualTo("tea");
  }

  @Test
  void aCheckedExceptionReachesItsCallerAndIsNotCached() {
    SHARED.compareWithRedis(
        run -> {
          IOException failure = new IOException("no route");
          assertThatThrownBy(
                  () ->
                      run.a(Methods.class)
                          .checked(
                              run.id,
                              () -> {
                                throw failure;
                              }))
              .isSameAs(failure);
          run.expectOnBoth(Methods.class, methods -> methods.plain(run.id, () -> "tea"), "tea");
          run.expectLoads("with one that failed", 2);
        });
  }

  static class TokenExpiredException extends RuntimeException {}

  @Service
  @CacheConfig(cacheNames = "sharedLoads")
  static class Methods {
    @Autowired private Source source;

    @Cacheable(key = "#id")
    public String plain(int id, Callable<String> body) {
      return load(body);
    }

    @Cacheable(key = "#id")
    public String checked(int id, Callable<String> body) throws Exception {
      return load(body);
    }

    @Cacheable(key = "#id", sync = true)
    public String sync(int id, Callable<String> body) {
      return load(body);
    }

    @Cacheable(key = "#id")
    public CompletableFuture<String> future(int id, Callable<String> body) {
      return CompletableFuture.completedFuture(load(body));
    }

    @Cacheable(key = "#id", sync = true)
    public CompletableFuture<String> syncFuture(int id, Callable<String> body) {
      return CompletableFuture.completedFuture(load(body));
    }

    @Cacheable(key = "#id")
    public Mono<String> mono(int id, Callable<String> body) {
      return Mono.fromSupplier(() -> load(body));
    }

    @Cacheable("innerLoads")
    public CompletableFuture<String> inner(int id) {
      return CompletableFuture.completedFuture(load(() -> "part " + id));
    }

    @SneakyThrows
    private String load(Callable<String> body) {
      return source.loaded(body).call();
    }
  }
}
