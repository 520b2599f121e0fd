package io.tidemark.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class LoadingTest extends WithoutRedis {
  @Test
  void callersOfOneKeyShareOneLoad() throws Exception {
    var cache = cache().build();
    Gate gate = new Gate();
    var callers = keys(50).stream().map(i -> call(() -> cache.get(1, counting(gate)))).toList();
    callers.forEach(Call::untilWaiting);
    gate.open();

    assertThat(callers).allSatisfy(caller -> assertThat(caller.result()).isEqualTo(1));
    assertThat(loads).hasValue(1);
  }

  @Test
  void hundredKeysLoadSideBySide() {
    var cache = cache().build();
    var together = new CyclicBarrier(100);
    var callers =
        keys(100).stream().map(key -> call(() -> cache.get(key, (k, load) -> together.await())));
    assertThat(callers.toList().stream().map(Call::result)).hasSameElementsAs(keys(100));
  }

  /** A monitor would pin a virtual thread to its carrier. */
  @Test
  void loaderRunsOnItsCallersThreadAndUnderNoLock() {
    var cache = cache().build();
    Thread caller = Thread.currentThread();
    Loader<Integer, Integer, RuntimeException> inspecting =
        (key, load) -> {
          assertThat(Thread.currentThread()).isSameAs(caller);
          var held =
              ManagementFactory.getThreadMXBean()
                  .getThreadInfo(new long[] {caller.getId()}, true, true)[0];
          assertThat(held.getLockedMonitors()).isEmpty();
          // The test runner's pool holds one of its own around this test.
          assertThat(held.getLockedSynchronizers())
              .allMatch(lock -> lock.getClassName().endsWith("ThreadPoolExecutor$Worker"));
          return 7;
        };
    assertThat(cache.get(1, (key, load) -> cache.get(2, inspecting))).isEqualTo(7);
  }

  @Test
  void failureReachesEveryWaiterUnwrappedAndIsNotCached() throws Exception {
    var cache = cache().build();
    var failure = new SQLException();
    Gate gate = new Gate();
    var leader =
        call(
            () ->
                cache.get(
                    1, (key, load) -> failing(failure).load(counting(gate).load(key, load), load)));
    gate.awaitArrival();
    var waiter = call(() -> cache.get(1, counting())).untilWaiting();
    gate.open();

    assertThat(leader.failure()).isSameAs(failure);
    assertThat(waiter.failure()).isSameAs(failure);
    assertThat(cache.get(1, counting())).isEqualTo(2);
  }

  @Test
  void wrapperThatALoaderThrowsIsLeftAsItIs() {
    var failure = new CompletionException(new IOException());
    assertThatThrownBy(() -> cache().build().get(1, failing(failure))).isSameAs(failure);
  }

  @Test
  void waiterTakesOverFromAnInterruptedLeader() throws Exception {
    var cache = cache().build();
    Gate gate = new Gate();
    var leader = call(() -> cache.get(1, counting(gate)));
    gate.awaitArrival();
    var waiter = call(() -> cache.get(1, counting())).untilWaiting();
    assertThat(cache.get(2, (key, load) -> 7)).isEqualTo(7);
    leader.thread().interrupt();

    assertThat(leader.failure()).isInstanceOf(InterruptedException.class);
    assertThat(waiter.result()).isEqualTo(2);
  }

  @Test
  void interruptedWaiterLeavesAloneAndKeepsItsInterrupt() throws Exception {
    var cache = cache().build();
    Gate gate = new Gate();
    var leader = call(() -> cache.get(1, counting(gate)));
    gate.awaitArrival();
    var first =
        call(() -> {
              assertThatThrownBy(() -> cache.get(1, counting()))
                  .isInstanceOf(CancellationException.class);
              return Thread.interrupted();
            })
            .untilWaiting();
    var second = call(() -> cache.get(1, counting())).untilWaiting();
    first.thread().interrupt();
    assertThat(first.result()).isTrue();
    gate.open();

    assertThat(List.of(leader.result(), second.result())).containsOnly(1);
  }

  @Test
  void readAfterOwnInvalidationDoesNotTakeTheLoadInFlight() throws Exception {
    var cache = cache().build();
    Gate gate = new Gate();
    var before = call(() -> cache.get(1, counting(gate, "tag")));
    gate.awaitArrival();
    invalidateTag("tag");
    var after = call(() -> cache.get(1, counting("tag"))).untilWaiting();
    gate.open();

    assertThat(before.result()).isEqualTo(1);
    assertThat(after.result()).isEqualTo(2);
    assertThat(incidents("fill_refused")).isEqualTo(1);
  }

  @Test
  void tagNamedAfterTheLoadIsRefused() {
    var escaped = new AtomicReference<Load>();
    cache().build().get(1, (key, load) -> escaped.compareAndSet(null, load) ? 1 : 0);
    assertThatThrownBy(() -> escaped.get().tag("late")).hasMessageContaining("has ended");
  }

  @Test
  void getAllLoadsOnlyWhatIsMissingInOneCall() {
    var cache = cache().build();
    cache.get(2, (key, load) -> 20);
    List<Set<Integer>> calls = new ArrayList<>();
    BulkLoader<Integer, Integer, RuntimeException> loader =
        (keys, load) -> {
          calls.add(keys);
          return Map.of(1, 10, 3, 30, 9, 90);
        };

    assertThat(cache.getAll(List.of(3, 2, 4, 1, 3), loader))
        .containsExactly(entry(3, 30), entry(2, 20), entry(1, 10));
    assertThat(cache.getAll(List.of(1, 4), loader)).containsOnlyKeys(1);
    assertThat(cache.getAll(List.of(), loader)).isEmpty();
    assertThat(calls).containsExactly(Set.of(1, 3, 4));
    assertThat(cache.getIfPresent(9)).isNull();
  }

  @Test
  void getAllJoinsLoadsInFlight() throws Exception {
    var cache = cache().build();
    Gate gate = new Gate();
    call(() -> cache.get(1, counting(gate)));
    gate.awaitArrival();
    var bulk =
        call(() -> cache.getAll(List.of(1, 2), (keys, load) -> Map.of(1, -1, 2, keys.size())))
            .untilWaiting();
    gate.open();
    assertThat(bulk.result()).containsExactly(entry(1, 1), entry(2, 1));
  }

  @Test
  void badKeyFailsTheCallBeforeAnythingIsLoaded() {
    var cache = tidemark.cache("texts", String.class, String.class).build();
    BulkLoader<String, String, RuntimeException> loader = (keys, load) -> Map.of("a", "loaded");

    assertThatThrownBy(() -> cache.getAll(List.of("a", "x".repeat(9000)), loader))
        .hasMessageContaining("the limit is 8192");
    assertThatThrownBy(() -> cache.getAll(Arrays.asList("a", null), loader)).hasMessage("key");
    assertThatThrownBy(() -> cache.getAll(Collections.nCopies(1_000_001, "a"), loader))
        .hasMessageContaining("the limit is 1000000");
    assertThat(cache.get("a", (key, load) -> "first")).isEqualTo("first");
  }

  @Test
  void bulkLoaderThatReturnsNoMapFailsAndHoldsNobodyUp() {
    var cache = cache().maxConcurrentLoads(1).build();
    assertThatThrownBy(() -> cache.getAll(keys(2), (keys, load) -> null))
        .hasMessageContaining("returned no map");
    assertThat(cache.get(1, counting())).isEqualTo(1);
  }

  @Test
  void cancellingAFutureAffectsNoOtherCaller() {
    var cache = cache().build();
    var source = new CompletableFuture<Integer>();
    var first = cache.getAsync(1, (key, load) -> source);
    var second = cache.getAsync(1, (key, load) -> completedFuture(-1));
    first.cancel(true);
    source.complete(7);

    assertThat(second.join()).isEqualTo(7);
    assertThat(cache.getIfPresentAsync(1).join()).isEqualTo(7);
  }

  @Test
  void futureOfNullIsCachedAndAFailedOneIsNot() {
    var cache = cache().build();
    var failure = new IOException();
    var failed = cache.getAsync(1, (key, load) -> CompletableFuture.failedFuture(failure));

    assertThat(failed.handle((value, thrown) -> thrown).join()).isSameAs(failure);
    assertThat(cache.getAsync(1, (key, load) -> completedFuture(null)).join()).isNull();
    assertThat(cache.get(1, counting())).isNull();
  }

  @Test
  void executorThatRejectsFailsTheFutureAndStrandsNoKey() {
    Executor full =
        task -> {
          throw new RejectedExecutionException();
        };
    try (Tidemark other = builder().executor(full).build()) {
      var cache = other.cache("numbers", Integer.class, Integer.class).build();
      assertThatThrownBy(cache.getAsync(1, (key, load) -> completedFuture(7))::join)
          .hasCauseInstanceOf(RejectedExecutionException.class);
      assertThat(cache.get(1, counting())).isEqualTo(1);
    }
  }

  @Test
  void blindInstanceServesOnlyWhatItLoadedWithinMaxStaleness() {
    var strict = cache("strict").ttl(Duration.ofDays(9)).staleIfError(MINUTE).build();
    var lenient = cache("lenient").ttl(Duration.ofDays(9)).serveWhileBlind().build();
    keys(5).forEach(key -> strict.get(key, (k, load) -> 1));
    lenient.get(0, (key, load) -> 1);
    // Half of the bound is set aside for the lag of a region that it has never reached.
    advance(Duration.ofHours(11));
    assertThat(strict.getIfPresent(0)).isEqualTo(1);
    advance(Duration.ofHours(1));

    assertThat(strict.getIfPresent(0)).isNull();
    assertThat(strict.get(0, (key, load) -> 2)).isEqualTo(2);
    assertThat(strict.getAll(List.of(1), (keys, load) -> Map.of(1, 2))).containsValue(2);
    assertThat(strict.getAsync(2, (key, load) -> completedFuture(2)).join()).isEqualTo(2);
    assertThatThrownBy(() -> strict.get(3, failing(new IOException())))
        .isInstanceOf(IOException.class);
    assertThat(lenient.get(0, (key, load) -> 2)).isEqualTo(1);
  }

  @Test
  void blindReaderDoesNotTakeALoadOlderThanMaxStaleness() throws Exception {
    var cache = cache().build();
    Gate gate = new Gate();
    call(() -> cache.get(1, counting(gate)));
    gate.awaitArrival();
    advance(Duration.ofDays(1));
    var late = call(() -> cache.get(1, counting())).untilWaiting();
    gate.open();
    assertThat(late.result()).isEqualTo(2);
  }
}
