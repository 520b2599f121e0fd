package io.tidemark.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Sharing a load must not give a caller what is another's, nor hang one who would not hang. */
class SharingTest extends WithoutRedis {
  private static final ReadOptions<Integer> IMPATIENT = new ReadOptions<>(value -> true, false);

  @Test
  void anExceptionThatIsNotTheSourcesStaysWithItsCaller() throws Exception {
    var cache = cache().build();
    for (Exception own :
        List.of(new IllegalStateException("token expired"), new SQLException("denied", "42501"))) {
      int key = loads.get();
      Gate gate = new Gate();
      var leader = call(() -> cache.get(key, failingAfter(gate, own)));
      gate.awaitArrival();
      var waiter = call(() -> cache.get(key, counting())).untilWaiting();
      gate.open();

      assertThat(leader.failure()).isSameAs(own);
      assertThat(waiter.result()).isEqualTo(key + 1);
    }
  }

  @Test
  void callersWhoAllFailDoNotQueueUp() throws Exception {
    var cache = cache().build();
    Gate first = new Gate();
    Gate second = new Gate();
    var rest = new CyclicBarrier(9);
    Loader<Integer, Integer, Exception> loader =
        (key, load) -> {
          if (loads.incrementAndGet() == 1) {
            second.pass();
          } else {
            rest.await();
          }
          throw new IllegalStateException("no such row");
        };
    call(() -> cache.get(1, failingAfter(first, new IllegalStateException())));
    first.awaitArrival();
    var waiters =
        keys(10).stream().map(i -> call(() -> cache.get(1, loader)).untilWaiting()).toList();
    first.open();
    second.awaitArrival();
    var flight =
        ((TwoLevelCache<Integer, Integer>) cache).state().flights.values().iterator().next();
    until(() -> flight.waiters().patiently().getNumberOfDependents() == 9);
    second.open();

    assertThat(waiters)
        .allSatisfy(waiter -> assertThat(waiter.failure()).hasMessage("no such row"));
  }

  @Test
  void aFewImpatientWaitersLoadAndTheFirstResultServesAll() throws Exception {
    var cache = cache().build();
    var integration = new Integration(tidemark);
    Gate stuck = new Gate();
    var leader = call(() -> cache.get(1, counting(stuck)));
    stuck.awaitArrival();
    var patient = call(() -> cache.get(1, counting())).untilWaiting();
    var waiters =
        keys(30).stream()
            .map(i -> call(() -> integration.get(cache, 1, counting(), IMPATIENT)).untilWaiting())
            .toList();

    assertThat(waiters).allSatisfy(waiter -> assertThat(waiter.result()).isBetween(2, 4));
    assertThat(patient.result()).isBetween(2, 4);
    stuck.open();
    assertThat(leader.result()).isEqualTo(1);
    assertThat(loads.get()).isBetween(2, 4);
  }

  @Test
  void loadersThatWaitForOtherReadsCannotFillThePool() {
    var pages = cache("pages").build();
    var parts = cache("parts").build();
    var allRunning = new CountDownLatch(100);
    AsyncLoader<Integer, Integer> page =
        (key, load) -> {
          allRunning.countDown();
          allRunning.await();
          return completedFuture(parts.getAsync(key, (k, part) -> completedFuture(k)).join());
        };

    var futures = keys(100).stream().map(key -> pages.getAsync(key, page)).toList();

    assertThat(futures.stream().map(CompletableFuture::join)).isEqualTo(keys(100));
  }

  @Test
  void aFutureIsLoadedAndContinuedOnTheThreadsThatItWouldBeUncached() {
    var cache = cache().build();
    var source = new CompletableFuture<Integer>();
    var loadedOn = new CompletableFuture<Thread>();

    var continuedOn =
        new Integration(tidemark)
            .getAsync(
                cache,
                1,
                (key, load) -> {
                  loadedOn.complete(Thread.currentThread());
                  return source;
                },
                IMPATIENT,
                true)
            .thenApply(value -> Thread.currentThread());
    var completer = call(() -> source.complete(7));

    assertThat(loadedOn).isCompletedWithValue(Thread.currentThread());
    assertThat(continuedOn.join()).isSameAs(completer.thread());
    assertThat(cache.getIfPresent(1)).isEqualTo(7);
  }

  @Test
  void aThreadDoesNotWaitForEverForAFutureThatItIsToComplete() {
    var cache = cache().build();
    var integration = new Integration(tidemark);
    var source = new CompletableFuture<Integer>();
    ReadOptions<Integer> patient = ReadOptions.plain();

    var first = integration.getAsync(cache, 1, (key, load) -> source, patient, true);
    advance(Duration.ofSeconds(2));
    var second = integration.getAsync(cache, 1, (key, load) -> source, patient, true);
    source.complete(7);

    assertThat(Stream.of(first, second).map(CompletableFuture::join)).containsOnly(7);
  }

  @Test
  void norForATurnThatItsOwnFuturesHold() {
    var cache = cache().maxConcurrentLoads(2).build();
    var integration = new Integration(tidemark);
    var batch = new CompletableFuture<Integer>();
    AsyncLoader<Integer, Integer> batched = (key, load) -> batch.thenApply(all -> key);

    var first = integration.getAsync(cache, -1, batched, IMPATIENT, true);
    advance(Duration.ofSeconds(2));
    var rest =
        keys(200).stream()
            .map(key -> integration.getAsync(cache, key / 2, batched, IMPATIENT, true))
            .toList();
    batch.complete(0);

    assertThat(first.join()).isEqualTo(-1);
    assertThat(rest.stream().map(CompletableFuture::join).distinct()).isEqualTo(keys(100));
  }

  @Test
  void aPatientCallerOfAFutureFreesItsThreadAndWhatItThenLoadsIsItsOwn() {
    var cache = cache().build();
    var integration = new Integration(tidemark);
    var source = new CompletableFuture<Integer>();
    ReadOptions<Integer> patient = ReadOptions.plain();
    var unused = integration.getAsync(cache, 1, (key, load) -> source, patient, true);
    advance(Duration.ofSeconds(2));

    var waiting =
        call(() -> integration.getAsync(cache, 1, (key, load) -> completedFuture(7), patient, true))
            .result();
    assertThat(waiting).isNotDone();
    source.completeExceptionally(new IllegalStateException("the first caller's own"));

    assertThat(waiting.join()).isEqualTo(7);
    assertThat(cache.getIfPresent(1)).isNull();
  }

  private static Loader<Integer, Integer, Exception> failingAfter(Gate gate, Exception failure) {
    return (key, load) -> {
      gate.pass();
      throw failure;
    };
  }
}
