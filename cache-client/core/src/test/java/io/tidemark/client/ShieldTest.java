package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ShieldTest extends WithoutRedis {
  private static final Duration BRIEF = Duration.ofMillis(50);

  @Test
  void loadsBeyondTheCapWaitForATurn() throws Exception {
    var cache = cache().maxConcurrentLoads(2).build();
    Gate gate = new Gate();
    var callers = keys(6).stream().map(key -> call(() -> cache.get(key, counting(gate)))).toList();
    until(() -> loads.get() >= 2);
    callers.forEach(Call::untilWaiting);
    assertThat(loads).hasValue(2);

    gate.open();
    assertThat(callers.stream().map(Call::result)).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
  }

  @Test
  void loadsNestedInAnotherCacheKeepToTheirOwnCap() {
    var parts = cache("parts").maxConcurrentLoads(2).build();
    var pages = cache("pages").build();
    Gate gate = new Gate();
    var callers =
        keys(6).stream()
            .map(key -> call(() -> pages.get(key, (id, load) -> parts.get(id, counting(gate)))))
            .toList();
    until(() -> loads.get() >= 2);
    callers.forEach(Call::untilWaiting);
    assertThat(loads).hasValue(2);

    gate.open();
    assertThat(callers.stream().map(Call::result)).hasSize(6);
  }

  @Test
  void cachesThatReadEachOtherDoNotDeadlockOnTheirCaps() throws Exception {
    var one = cache("one").maxConcurrentLoads(1).build();
    var other = cache("other").maxConcurrentLoads(1).build();
    Gate gate = new Gate();
    var first =
        call(
            () ->
                one.get(
                    1, (key, load) -> counting(gate).load(key, load) + other.get(2, counting())));
    var second =
        call(
            () ->
                other.get(
                    1, (key, load) -> counting(gate).load(key, load) + one.get(2, counting())));
    until(() -> loads.get() == 2);
    gate.open();

    assertThat(first.result() + second.result()).isEqualTo(10);
  }

  @Test
  void callerInterruptedInTheQueueLeavesNoTurnTaken() throws Exception {
    var cache = cache().maxConcurrentLoads(1).build();
    Gate gate = new Gate();
    call(() -> cache.get(1, counting(gate)));
    gate.awaitArrival();
    var queued = call(() -> cache.get(2, counting())).untilWaiting();
    queued.thread().interrupt();
    assertThat(queued.failure()).isInstanceOf(CancellationException.class);

    gate.open();
    assertThat(cache.get(2, counting())).isEqualTo(2);
  }

  @Test
  void slowLoaderIsInterruptedAndItsThreadIsLeftClean() {
    var cache = cache().loadTimeout(BRIEF).build();
    Loader<Integer, Integer, RuntimeException> slow =
        (key, load) -> {
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
          return 7;
        };
    assertThatThrownBy(() -> cache.get(1, slow))
        .isInstanceOf(SourceUnavailableException.class)
        .hasMessageContaining("loadTimeout (0.05s)");
    assertThat(Thread.interrupted()).isFalse();
    assertThat(cache.getIfPresent(1)).isNull();
  }

  @Test
  void futureThatNeverCompletesTimesOut() {
    var cache = cache().loadTimeout(BRIEF).build();
    assertThatThrownBy(cache.getAsync(1, (key, load) -> new CompletableFuture<>())::join)
        .hasCauseInstanceOf(SourceUnavailableException.class);
  }

  @Test
  void loaderThatIgnoresItsInterruptKeepsItsTurn() {
    var cache = cache().maxConcurrentLoads(1).loadTimeout(BRIEF).build();
    var entered = new CompletableFuture<Void>();
    var source = new CompletableFuture<Integer>();
    var stuck = call(() -> cache.get(1, (key, load) -> entered.complete(null) ? source.join() : 0));
    entered.join();

    assertThatThrownBy(() -> cache.get(1, counting()))
        .isInstanceOf(SourceUnavailableException.class);
    assertThatThrownBy(() -> cache.get(2, counting()))
        .hasMessageContaining("maxConcurrentLoads (1)");
    assertThat(loads).hasValue(0);
    source.complete(7);
    assertThat(stuck.failure()).isInstanceOf(SourceUnavailableException.class);
  }

  @Test
  void queueForATurnIsBounded() {
    try (Tidemark inline = builder().executor(Runnable::run).build()) {
      var cache =
          inline.cache("numbers", Integer.class, Integer.class).maxConcurrentLoads(1).build();
      var source = new CompletableFuture<Integer>();
      var reads = keys(10_002).stream().map(k -> cache.getAsync(k, (key, load) -> source)).toList();
      assertThatThrownBy(reads.get(10_001)::join).hasMessageContaining("already waiting");

      source.complete(7);
      assertThat(reads.subList(0, 10_001)).allMatch(read -> read.join() == 7);
    }
  }

  @Test
  void breakerOpensOnAnOutageAndClosesByItself() {
    var cache = cache().build();
    cache.get(-1, (key, load) -> 7);
    failTwentyLoads(cache, new UncheckedIOException(new IOException()));

    assertThatThrownBy(() -> cache.get(1, counting())).hasMessageContaining("recent loads failed");
    assertThat(loads).hasValue(0);
    assertThat(cache.get(-1, counting())).isEqualTo(7);
    until(() -> catchThrowable(() -> cache.get(1, counting())) == null);
    keys(20).forEach(key -> assertThat(cache.get(key, counting())).isPositive());
  }

  @Test
  void loaderThatRejectsItsKeysDoesNotOpenTheBreaker() {
    var cache = cache().build();
    failTwentyLoads(cache, new IllegalArgumentException());
    assertThat(cache.get(1, counting())).isEqualTo(1);
  }

  @Test
  void usersPredicateDecidesWhatOpensTheBreaker() {
    var never = cache("never").sourceFailure(failure -> false).build();
    failTwentyLoads(never, new IllegalStateException(new TimeoutException()));
    assertThat(never.get(1, counting())).isEqualTo(1);

    var always = cache("always").sourceFailure(failure -> true).build();
    failTwentyLoads(always, new IllegalArgumentException());
    assertThatThrownBy(() -> always.get(1, counting()))
        .isInstanceOf(SourceUnavailableException.class);
  }

  @Test
  void interruptedLoadsDoNotHideAnOutage() {
    var cache = cache().build();
    for (int key : keys(20)) {
      assertThatThrownBy(() -> cache.get(key, failing(new InterruptedException())));
      assertThatThrownBy(() -> cache.get(key, failing(new InterruptedException())));
      assertThatThrownBy(() -> cache.get(key, failing(new IOException())));
    }
    assertThatThrownBy(() -> cache.get(1, counting()))
        .isInstanceOf(SourceUnavailableException.class);
  }

  @Test
  void expiredValueStandsInWhileTheBreakerIsOpen() {
    var cache = cache().staleIfError(MINUTE).build();
    cache.get(-1, counting());
    advanceSeconds(61);
    failTwentyLoads(cache, new IOException());
    assertThat(cache.get(-1, counting())).isEqualTo(1);
  }

  private static void failTwentyLoads(TaggedCache<Integer, Integer> cache, Exception failure) {
    for (int key : keys(20)) {
      assertThat(catchThrowable(() -> cache.get(key, failing(failure)))).isNotNull();
    }
  }
}
