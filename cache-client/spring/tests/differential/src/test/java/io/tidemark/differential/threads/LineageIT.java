package io.tidemark.differential.threads;

import static io.tidemark.differential.threads.Ambient.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.differential.harness.Background;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import io.tidemark.spring.CacheTags;
import io.tidemark.spring.InvalidateTags;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ObjIntConsumer;
import lombok.SneakyThrows;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.stereotype.Service;

/** A page is invalidated with its parts, on whichever thread its loader read them. */
class LineageIT extends Differential {
  enum Route {
    OWN_THREAD,
    SPRINGS_EXECUTOR,
    TWO_HOPS_ON_SPRINGS_EXECUTOR,
    ASYNC_METHOD,
    CACHED_FUTURE,
    STARTED_THREAD,
    THREAD_OF_A_STARTED_THREAD;

    String read(Parts parts, AsyncTaskExecutor executor, int id) throws Exception {
      Callable<String> part = () -> parts.part(id);
      return switch (this) {
        case OWN_THREAD -> part.call();
        case SPRINGS_EXECUTOR -> executor.submit(part).get();
        case TWO_HOPS_ON_SPRINGS_EXECUTOR ->
            executor.submit(() -> executor.submit(part).get()).get();
        case ASYNC_METHOD -> parts.asyncPart(id).get();
        case CACHED_FUTURE -> parts.futurePart(id).get();
        case STARTED_THREAD -> Background.call(part).result();
        case THREAD_OF_A_STARTED_THREAD ->
            Background.call(() -> Background.call(part).result()).result();
      };
    }
  }

  /**
   * Fills the pool, so that a task cannot get its lineage by starting one of the pool's threads.
   */
  private static void startThreads(Run run) {
    run.a(ThreadPoolTaskExecutor.class).getThreadPoolExecutor().prestartAllCoreThreads();
    run.b(ThreadPoolTaskExecutor.class).getThreadPoolExecutor().prestartAllCoreThreads();
  }

  @ParameterizedTest
  @EnumSource
  void aPageFollowsItsPartsTag(Route route) {
    SHARED.compareWithUncached(run -> follows(run, route, Parts::invalidate));
  }

  @ParameterizedTest
  @EnumSource
  void aPageFollowsTheKeyOfAPartThatWasAHit(Route route) {
    SHARED.compareWithUncached(
        run -> {
          run.source.write(run.id, "first");
          run.a(Parts.class).part(run.id);
          run.forgetLoads();
          follows(run, route, Parts::evict);
        });
  }

  private static void follows(Run run, Route route, ObjIntConsumer<Parts> invalidation) {
    startThreads(run);
    run.source.write(run.id, "first");
    run.expectOnBoth(Pages.class, pages -> pages.page(run.id, route), "page of first");
    run.expectLoads("of the page and its part", 2);

    run.source.write(run.id, "changed");
    invalidation.accept(run.b(Parts.class), run.id);
    run.hear();
    run.expectOnBoth(Pages.class, pages -> pages.page(run.id, route), "page of changed");
  }

  @Test
  void theApplicationsOwnDecoratorStillRuns() {
    SHARED.compareWithRedis(
        run -> {
          startThreads(run);
          AsyncTaskExecutor executor = run.a(AsyncTaskExecutor.class);
          String page =
              TENANT.with(
                  "ann",
                  () ->
                      run.a(Pages.class).custom(run.id, () -> executor.submit(TENANT::get).get()));
          assertThat(page).isEqualTo("ann");
        });
  }

  @Test
  void aThreadThatOutlivesTheLoadIsNoLongerPartOfIt() {
    SHARED.compareWithRedis(
        run -> {
          Parts parts = run.a(Parts.class);
          run.source.write(run.id, "first");
          ExecutorService lazyPool = Executors.newSingleThreadExecutor();
          try {
            run.a(Pages.class).custom(run.id, () -> lazyPool.submit(() -> "tea").get());
            assertThat(lazyPool.submit(() -> parts.part(run.id)).get()).isEqualTo("first");
            run.source.write(run.id, "changed");
            parts.evict(run.id);
            run.hear();
            assertThat(lazyPool.submit(() -> parts.part(run.id)).get()).isEqualTo("changed");
          } finally {
            lazyPool.shutdown();
          }

          run.expectOnBoth(Parts.class, again -> again.part(run.id), "changed");
          run.expectOnBoth(Pages.class, pages -> pages.custom(run.id, () -> "again"), "tea");
          run.expectLoads("of one page and two parts", 3);
        });
  }

  @Service
  static class Pages {
    @Autowired private Source source;
    @Autowired private Parts parts;
    @Autowired private AsyncTaskExecutor executor;

    @SneakyThrows
    @Cacheable(cacheNames = "pages", key = "#id")
    public String page(int id, Route route) {
      return source.loaded("page of " + route.read(parts, executor, id));
    }

    @SneakyThrows
    @Cacheable(cacheNames = "customPages", key = "#id")
    public String custom(int id, Callable<String> body) {
      return source.loaded(body.call());
    }
  }

  @Service
  @CacheConfig(cacheNames = "parts")
  static class Parts {
    @Autowired private Source source;

    @Cacheable
    @CacheTags("part:#{#id}")
    public String part(int id) {
      return source.read(id);
    }

    @Async
    @Cacheable
    @CacheTags("part:#{#id}")
    public CompletableFuture<String> asyncPart(int id) {
      return CompletableFuture.completedFuture(source.read(id));
    }

    @Cacheable
    @CacheTags("part:#{#id}")
    public CompletableFuture<String> futurePart(int id) {
      return CompletableFuture.completedFuture(source.read(id));
    }

    @InvalidateTags("part:#{#id}")
    public void invalidate(int id) {}

    @CacheEvict
    public void evict(int id) {}
  }
}
