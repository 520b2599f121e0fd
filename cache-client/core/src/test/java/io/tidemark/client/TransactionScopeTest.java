package io.tidemark.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TransactionScopeTest extends WithoutRedis {
  @Test
  void transactionDoesNotWaitForATurnThatMayBeWaitingForItsConnection()
      throws InterruptedException {
    var cache = cache().maxConcurrentLoads(1).build();
    Gate connection = new Gate();
    var outside = call(() -> cache.get(1, counting(connection)));
    connection.awaitArrival();

    try (TransactionScope scope = tidemark.openTransactionScope()) {
      new Integration(tidemark).markConnected();
      assertThat(cache.get(2, counting())).isEqualTo(2);
    }
    connection.open();
    assertThat(outside.result()).isEqualTo(1);
  }

  @Test
  void valueIsAsOldAsItsTransaction() {
    var cache = cache().build();
    try (var unused = tidemark.openTransactionScope()) {
      invalidateTag("changed");
      try (var unusedInner = tidemark.openTransactionScope()) {
        assertThat(cache.get(1, counting("changed"))).isEqualTo(1);
      }
      cache.get(2, counting("unchanged"));
    }
    assertThat(cache.getIfPresent(1)).isNull();
    assertThat(cache.getIfPresent(2)).isEqualTo(2);
  }

  @Test
  void transactionThatHasWrittenReadsTheSourceAndSharesNothing() throws Exception {
    var cache = cache().build();
    cache.get(1, (key, load) -> 1);
    try (var scope = tidemark.openTransactionScope()) {
      scope.markWritten();
      assertThat(cache.getIfPresent(1)).isNull();
      assertThat(cache.get(1, (key, load) -> 2)).isEqualTo(2);
      assertThat(cache.getAll(keys(2), (keys, load) -> Map.of(0, 2, 1, 2))).containsEntry(1, 2);
      assertThat(cache.getAsync(1, (key, load) -> completedFuture(2)).join()).isEqualTo(2);
    }
    assertThat(cache.getIfPresent(0)).isNull();
    assertThat(cache.getIfPresent(1)).isEqualTo(1);
  }

  @Test
  void waiterDoesNotGetAValueWhoseTransactionWroteDuringTheLoad() throws Exception {
    var cache = cache().build();
    Gate gate = new Gate();
    var writer =
        call(
            () -> {
              try (var scope = tidemark.openTransactionScope()) {
                return cache.get(
                    1,
                    (key, load) -> {
                      gate.pass();
                      scope.markWritten();
                      return -1;
                    });
              }
            });
    gate.awaitArrival();
    var waiter = call(() -> cache.get(1, counting())).untilWaiting();
    gate.open();

    assertThat(writer.result()).isEqualTo(-1);
    assertThat(waiter.result()).isEqualTo(1);
  }

  @Test
  void pageBuiltFromUncommittedDataIsNotCached() {
    var cache = cache().build();
    cache.get(
        0,
        (key, load) -> {
          try (var scope = tidemark.openTransactionScope()) {
            scope.markWritten();
            return cache.get(1, counting());
          }
        });
    assertThat(cache.getIfPresent(0)).isNull();
  }

  @Test
  void scopesClosedOutOfOrderLeaveTheThreadOutsideBoth() {
    var cache = cache().build();
    var outer = tidemark.openTransactionScope();
    var inner = tidemark.openTransactionScope();
    inner.markWritten();
    outer.close();
    inner.close();

    cache.get(1, counting());
    assertThat(cache.getIfPresent(1)).isEqualTo(1);
  }

  @Test
  void misuseIsRefused() {
    try (var scope = tidemark.openTransactionScope()) {
      assertThatThrownBy(() -> cache().build().put(1, counting()))
          .hasMessageContaining("transaction scope");
      assertThatThrownBy(CompletableFuture.runAsync(scope::close)::join)
          .hasMessageContaining("the thread that opened it");
    }
  }
}
