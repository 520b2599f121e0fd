package io.tidemark.springtest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What must hold with any transaction manager and database. */
@Timeout(60)
abstract class TransactionCases {
  private static final AtomicInteger IDS = new AtomicInteger();

  final long id = IDS.incrementAndGet();
  Notes notes;
  TransactionTemplate transaction;

  abstract App app();

  @BeforeEach
  void insert() {
    notes = app().bean(Notes.class);
    transaction = new TransactionTemplate(app().bean(PlatformTransactionManager.class));
    notes.insert(id);
    app().bean(Source.class).reads.set(0);
  }

  @Test
  void aTransactionThatOnlyReadsFillsTheCache() {
    transaction.executeWithoutResult(status -> notes.find(id));

    assertThat(elsewhere()).isEqualTo("v1");
    assertThat(app().bean(Source.class).reads).hasValue(1);
  }

  @Test
  void whatIsReadAfterAWriteIsNotShared() {
    transaction.executeWithoutResult(
        status -> {
          notes.write(id, "v2");
          assertThat(app().catalog().compute("page " + id, () -> notes.find(id))).isEqualTo("v2");
          assertThat(elsewhere()).isEqualTo("v1");
          status.setRollbackOnly();
        });

    assertThat(notes.find(id)).isEqualTo("v1");
    assertThat(app().cache("computed").get("page " + id)).isNull();
  }

  @Test
  void anEvictionWaitsForTheCommitAndItsOwnTransactionSeesTheWrite() {
    transaction.executeWithoutResult(
        status -> {
          notes.update(id, "v2");
          assertThat(elsewhere()).isEqualTo("v1");
          assertThat(notes.find(id)).isEqualTo("v2");
          assertThat(elsewhere()).isEqualTo("v1");
        });

    assertThat(notes.find(id)).isEqualTo("v2");
  }

  @Test
  void aTransactionSeesItsOwnPutsAndWhatItHasNotEvicted() {
    var codes = app().cache("codes");
    codes.put("earlier " + id, "1234");
    transaction.executeWithoutResult(
        status -> {
          codes.put(id, "5678");
          assertThat(codes.get(id, String.class)).isEqualTo("5678");
          assertThat(Caller.start(() -> codes.get(id)).result()).isNull();
          assertThat(codes.get("earlier " + id, () -> "loaded")).isEqualTo("1234");
          codes.evict("earlier " + id);
          assertThat(codes.get("earlier " + id)).isNull();
        });

    assertThat(codes.get(id, String.class)).isEqualTo("5678");
  }

  @Test
  void aRollbackEvictsAndPutsNothing() {
    notes.find(id);
    transaction.executeWithoutResult(
        status -> {
          notes.update(id, "v2");
          notes.save(id, "v3");
          status.setRollbackOnly();
        });

    assertThat(notes.find(id)).isEqualTo("v1");
    assertThat(app().bean(Source.class).reads).hasValue(1);
  }

  @Test
  void aReadIsAsOldAsItsTransaction() {
    transaction.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
    transaction.executeWithoutResult(
        status -> {
          notes.findUncached(id);
          Caller.start(() -> updateTo("v2")).result();
          assertThat(notes.find(id)).isEqualTo("v1");
        });

    assertThat(notes.find(id)).isEqualTo("v2");
  }

  @Test
  void aNewInnerTransactionEvictsWhateverBecomesOfTheOuter() {
    notes.find(id);
    TransactionTemplate inner = new TransactionTemplate(transaction.getTransactionManager());
    inner.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    transaction.executeWithoutResult(
        status -> {
          inner.execute(own -> updateTo("v2"));
          status.setRollbackOnly();
        });

    assertThat(notes.find(id)).isEqualTo("v2");
    assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
  }

  @Test
  void aCachedMethodThatRollsBackItsOwnWriteIsNotCached() {
    Supplier<String> preview =
        () ->
            transaction.execute(
                status -> {
                  notes.write(id, "v2");
                  status.setRollbackOnly();
                  return notes.findUncached(id);
                });

    assertThat(app().catalog().compute("preview " + id, preview)).isEqualTo("v2");
    assertThat(app().cache("computed").get("preview " + id)).isNull();
  }

  @Test
  void aTransactionDoesNotWaitForALoadThatMayNeedItsConnection() {
    Source source = app().bean(Source.class);
    Product product = source.write(id, "v1");
    Gate gate = source.holdNextRead();
    Caller<Product> outside = Caller.start(() -> app().catalog().find(id));
    gate.awaitArrival();

    Caller<Product> inside =
        Caller.start(() -> transaction.execute(status -> app().catalog().find(id)));

    assertThat(inside.outcome()).succeedsWithin(Duration.ofSeconds(10)).isEqualTo(product);
    gate.open();
    assertThat(outside.result()).isEqualTo(product);
  }

  String elsewhere() {
    return Caller.start(() -> notes.find(id)).result();
  }

  String updateTo(String text) {
    notes.update(id, text);
    return text;
  }
}
