package io.tidemark.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.Invalidation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class NestingTest extends WithoutRedis {
  @Test
  void tagReachesTheTopOfADeepChainUnderACapOfOne() {
    var cache = cache().maxConcurrentLoads(1).build();
    assertThat(chain(cache, 100)).isEqualTo(1);
    assertThat(chain(cache, 100)).isEqualTo(1);
    invalidateTag("bottom");
    assertThat(chain(cache, 100)).isEqualTo(2);
  }

  private int chain(TaggedCache<Integer, Integer> cache, int depth) {
    return cache.get(depth, depth == 0 ? counting("bottom") : (key, load) -> chain(cache, key - 1));
  }

  @Test
  void pageInheritsFromAPartThatWasAlreadyCachedAndExpiresWithIt() {
    var parts = cache("parts").build();
    var pages = cache("pages").build();
    parts.get(1, counting("first"));
    parts.get(2, counting());
    advanceSeconds(50);
    pages.get(1, (key, load) -> parts.getIfPresent(1));
    pages.get(2, (key, load) -> parts.get(2, counting()));

    invalidateTag("first");
    assertThat(pages.getIfPresent(1)).isNull();
    assertThat(pages.getIfPresent(2)).isEqualTo(2);
    advanceSeconds(10);
    assertThat(pages.getIfPresent(2)).isNull();
  }

  @Test
  void pageWhosePartIsInvalidatedWhileItIsBuiltIsNotCached() {
    var parts = cache("parts").build();
    var pages = cache("pages").build();
    pages.get(
        1,
        (key, load) -> {
          int part = parts.get(1, counting("tag"));
          invalidateTag("tag");
          return part;
        });
    assertThat(pages.getIfPresent(1)).isNull();
  }

  @Test
  void readsChainedInAnAsynchronousLoaderAreNested() {
    var cache = cache().maxConcurrentLoads(1).build();
    var source = new CompletableFuture<Integer>();
    var chained = new CompletableFuture<Void>();
    AsyncLoader<Integer, Integer> page =
        (key, load) -> {
          var built =
              cache
                  .getAsync(1, (k, part) -> source)
                  .thenCompose(first -> cache.getAsync(2, (k, part) -> completedFuture(first)));
          chained.complete(null);
          return built;
        };
    var built = cache.getAsync(0, page);
    chained.join();
    source.complete(7);

    assertThat(built.join()).isEqualTo(7);
    assertThat(cache.getIfPresent(0)).isEqualTo(7);
    invalidate(Invalidation.builder().key("numbers", 2));
    assertThat(cache.getIfPresent(0)).isNull();
  }

  @Test
  void nestCarriesALoadToAnotherThread() {
    var cache = cache().maxConcurrentLoads(1).build();
    cache.get(
        0, (key, load) -> call(() -> load.nest(() -> cache.get(1, counting("tag")))).result());
    assertThat(cache.getIfPresent(0)).isEqualTo(1);
    invalidateTag("tag");
    assertThat(cache.getIfPresent(0)).isNull();
  }

  @Test
  void eachKeyOfABulkLoadCanInheritItsOwnParts() {
    var parts = cache("parts").build();
    var pages = cache("pages").build();
    pages.getAll(
        keys(2),
        (keys, load) ->
            keys.stream()
                .collect(
                    toMap(k -> k, k -> load.of(k).nest(() -> parts.get(k, counting("p" + k))))));
    invalidateTag("p0");
    assertThat(pages.getIfPresent(0)).isNull();
    assertThat(pages.getIfPresent(1)).isEqualTo(2);
  }

  @Test
  void loaderCanWaitForALoadThatIsQueuedForItsOwnTurn() throws Exception {
    var cache = cache().maxConcurrentLoads(1).build();
    Gate gate = new Gate();
    var page =
        call(
            () ->
                cache.get(
                    0,
                    (key, load) -> {
                      gate.pass();
                      return cache.get(1, counting());
                    }));
    gate.awaitArrival();
    var queued = call(() -> cache.get(1, counting())).untilWaiting();
    gate.open();
    assertThat(List.of(page.result(), queued.result())).containsOnly(1);
  }

  @Test
  void cycleOnOneThreadFailsAtOnce() {
    var cache = cache().build();
    assertThatThrownBy(() -> ring(cache, 0, () -> 0)).hasMessageContaining("cyclic load");
    assertThat(cache.get(0, counting())).isEqualTo(1);
  }

  @Test
  void cycleAcrossThreadsFailsAtOnce() {
    var cache = cache().build();
    var allLoading = new CountDownLatch(3);
    Callable<?> meet =
        () -> {
          allLoading.countDown();
          allLoading.await();
          return 0;
        };
    var callers = keys(3).stream().map(key -> call(() -> ring(cache, key, meet))).toList();
    assertThat(callers)
        .allSatisfy(caller -> assertThat(caller.failure()).hasMessageContaining("cyclic load"));
  }

  private int ring(TaggedCache<Integer, Integer> cache, int start, Callable<?> first)
      throws Exception {
    return cache.get(
        start,
        (key, load) -> {
          first.call();
          return ring(cache, (key + 1) % 3, first);
        });
  }

  @Test
  void asynchronousCycleFailsAtOnce() {
    var cache = cache().build();
    AsyncLoader<Integer, Integer> itself =
        new AsyncLoader<>() {
          @Override
          public CompletableFuture<Integer> load(Integer key, Load load) {
            return cache.getAsync(key, this);
          }
        };
    assertThatThrownBy(cache.getAsync(1, itself)::join).hasMessageContaining("cyclic load");
  }

  @Test
  void bulkLoaderCanReadAKeyOfItsOwnBatch() {
    var cache = cache().build();
    var values = cache.getAll(keys(2), (keys, load) -> Map.of(0, cache.get(1, counting())));
    assertThat(values).containsEntry(0, 1);
  }

  @Test
  void readThatOutlivesItsLoadIsNotACycle() {
    var cache = cache().build();
    var escaped = new AtomicReference<Load>();
    cache.get(1, (key, load) -> escaped.compareAndSet(null, load) ? -1 : 0);
    advanceSeconds(60);
    assertThat(escaped.get().nest(() -> cache.get(1, counting()))).isEqualTo(1);
  }
}
