package io.tidemark.springtest;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.spring.CurrentLoad;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class AsyncTest extends InMemory {
  private static final RuntimeException FAILURE = new IllegalStateException("failed");

  @Test
  void emptyResultsAreCachedAndFailuresAreNot() {
    assertThat(catalog.mono("empty", Mono.empty()).block()).isNull();
    assertThat(catalog.future("null", () -> completedFuture(null)).join()).isNull();
    assertThatThrownBy(() -> catalog.mono("error", Mono.error(FAILURE)).block()).isSameAs(FAILURE);
    assertThatThrownBy(
            () -> catalog.future("failed", () -> CompletableFuture.failedFuture(FAILURE)).join())
        .hasCause(FAILURE);
    assertThat(catalog.mono("unless", Mono.just("draft")).block()).isEqualTo("draft");

    assertThat(catalog.mono("empty", Mono.just("new")).block()).isNull();
    assertThat(catalog.future("null", () -> completedFuture("new")).join()).isNull();
    for (String key : List.of("error", "failed", "unless")) {
      assertThat(catalog.mono(key, Mono.just("new")).block()).isEqualTo("new");
    }
  }

  @Test
  void aMonoThatNobodySubscribesToHoldsNobodyUp() {
    Mono<String> unused = catalog.mono("key", Mono.never());

    assertThat(catalog.mono("key", Mono.just("value")).block()).isEqualTo("value");
    assertThat(unused.block()).isEqualTo("value");
  }

  @Test
  void aMonosBodyRunsOnItsCallersThreadAndALateSubscriberStillFillsTheCache() {
    Mono<String> late = catalog.monoOf("late", () -> Mono.just(Thread.currentThread().getName()));
    // The next caller of the key gets its turn once the first has been given up.
    assertThatThrownBy(catalog.monoOf("late", () -> Mono.error(FAILURE))::block).isSameAs(FAILURE);

    assertThat(late.subscribeOn(Schedulers.boundedElastic()).block())
        .isEqualTo(Thread.currentThread().getName());
    assertThat(app.cache("async").get("late", String.class))
        .isEqualTo(Thread.currentThread().getName());
  }

  @Test
  void whatABodyReadBeforeAnInvalidationIsNotCachedByALateSubscriber() {
    Mono<String> late =
        catalog.monoOf(
            "key",
            () -> {
              CurrentLoad.tag("in the body");
              return Mono.just("old");
            });
    catalog.monoOf("key", Mono::never);
    catalog.invalidate("in the body");

    assertThat(late.block()).isEqualTo("old");
    assertThat(catalog.monoOf("key", () -> Mono.just("new")).block()).isEqualTo("new");
  }

  @Test
  void aHitThatIsEvictedBeforeItsSubscriptionIsNotServed() {
    catalog.mono("key", Mono.just("old")).block();

    Mono<String> read = catalog.mono("key", Mono.just("new"));

    assertThat(catalog.evictAfter("key", Mono.just("done")).then(read).block()).isEqualTo("new");
  }

  @Test
  void aCallerWhoCancelsDoesNotAffectTheOthers() {
    CompletableFuture<String> body = new CompletableFuture<>();
    Disposable subscriber = catalog.mono("mono", Mono.fromFuture(body)).subscribe();
    CompletableFuture<String> caller = catalog.future("future", () -> body);
    Caller<String> secondSubscriber =
        Caller.start(() -> catalog.mono("mono", Mono.just("again")).block()).untilWaiting();
    Caller<String> secondCaller =
        Caller.start(() -> catalog.future("future", () -> completedFuture("again")).join())
            .untilWaiting();

    subscriber.dispose();
    caller.cancel(true);
    body.complete("value");

    assertThat(secondSubscriber.result()).isEqualTo("value");
    assertThat(secondCaller.result()).isEqualTo("value");
  }

  @Test
  void aCancelledSourceEndsItsLoad() {
    CompletableFuture<String> body = new CompletableFuture<>();
    CompletableFuture<String> caller = catalog.future("key", () -> body);
    body.cancel(true);

    assertThat(caller).failsWithin(Duration.ofSeconds(10));
    assertThat(catalog.future("key", () -> completedFuture("value")).join()).isEqualTo("value");
  }

  @Test
  void aFutureThatCompletesAfterItsInvalidationIsNotCached() {
    CompletableFuture<String> body = new CompletableFuture<>();
    Gate gate = new Gate();
    gate.open();
    CompletableFuture<String> slow =
        catalog.future(
            "key",
            () -> {
              gate.pass();
              return body;
            });
    gate.awaitArrival();
    catalog.invalidate("name:old");
    body.complete("old");

    assertThat(slow.join()).isEqualTo("old");
    assertThat(catalog.future("key", () -> completedFuture("new")).join()).isEqualTo("new");
  }

  @Test
  void aMonoInheritsTagsAcrossThreadsAndKeepsItsSubscribersContext() {
    Mono<String> part = Mono.deferContextual(context -> Mono.just(context.get("user")));
    Mono<String> page =
        Mono.just(1)
            .publishOn(Schedulers.parallel())
            .flatMap(one -> catalog.mono("part", part))
            .map(text -> "page of " + text);

    assertThat(
            catalog.mono("page", page).contextWrite(context -> context.put("user", "ann")).block())
        .isEqualTo("page of ann");
    assertThat(app.cache("async").get("page")).isNotNull();
    catalog.invalidate("name:ann");
    assertThat(app.cache("async").get("page")).isNull();
  }

  @Test
  void aFluxIsCachedWhole() {
    Product product = source.write(1, "v1");
    Flux<Product> flux = catalog.flux(1);

    assertThat(flux.concatWith(flux).collectList().block()).hasSize(4).containsOnly(product);
    assertThat(source.reads).hasValue(1);
  }

  @Test
  void evictionWaitsForTheResult() {
    Cache cache = app.cache("async");
    cache.put("mono", "old");
    cache.put("future", "old");
    CompletableFuture<String> body = new CompletableFuture<>();
    CompletableFuture<String> mono = catalog.evictAfter("mono", Mono.fromFuture(body)).toFuture();
    CompletableFuture<String> future = catalog.evictAfter("future", body);
    assertThat(cache.get("mono")).isNotNull();
    assertThat(cache.get("future")).isNotNull();

    body.complete("done");

    assertThat(List.of(mono.join(), future.join())).containsOnly("done");
    assertThat(cache.get("mono")).isNull();
    assertThat(cache.get("future")).isNull();
  }

  @Test
  void aReactiveTransactionSharesNothingAndEvictsAfterItsCommit() {
    var transaction = TransactionalOperator.create(new EmptyReactiveTransactions());
    Cache cache = app.cache("async");
    cache.put("key", "old");

    assertThat(transaction.transactional(catalog.mono("other", Mono.just("uncommitted"))).block())
        .isEqualTo("uncommitted");
    assertThat(cache.get("other")).isNull();

    Mono<String> write = catalog.evictAfter("key", Mono.just("done"));
    assertThatThrownBy(transaction.transactional(write.then(Mono.error(FAILURE)))::block)
        .isSameAs(FAILURE);
    assertThat(transaction.transactional(write.map(done -> cache.get("key", String.class))).block())
        .isEqualTo("old");
    assertThat(cache.get("key")).isNull();
  }
}
