package io.tidemark.springtest;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.spring.CurrentLoad;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.cache.Cache;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** A put is kept where it can be, and never outlives what its readers depend on. */
@Timeout(30)
class PutsTest {
  static class Database {
    @Bean
    DataSource dataSource() {
      return new DriverManagerDataSource("jdbc:h2:mem:");
    }

    @Bean
    PlatformTransactionManager transactions(DataSource dataSource) {
      return new JdbcTransactionManager(dataSource);
    }
  }

  private final Source source = new Source();
  private final App app = App.inMemory(source, Database.class);
  private final Catalog catalog = app.catalog();
  private final Cache codes = app.cache("codes");
  private final TransactionTemplate transaction =
      new TransactionTemplate(app.bean(PlatformTransactionManager.class));

  @AfterEach
  void close() {
    app.close();
  }

  @Test
  void oneReadersCheckDoesNotVouchForAnother() {
    catalog.saveComputed("key", "put");
    catalog.invalidate("unrelated");
    assertThat(app.cache("computed").get("key", () -> "loaded")).isEqualTo("put");
    catalog.invalidate("inside");

    assertThat(
            catalog.compute(
                "key",
                () -> {
                  CurrentLoad.tag("inside");
                  return "loaded";
                }))
        .isEqualTo("loaded");
  }

  @Test
  void aBareGetMissesAPutWhoseMethodsTagsMayHaveBeenInvalidated() {
    catalog.saveUntagged(1, "v1");
    assertThat(app.cache("tagged").get(1L)).isNotNull();

    catalog.invalidate("product:1");

    assertThat(app.cache("tagged").get(1L)).isNull();
  }

  @Test
  void anUntaggedPutDoesNotEndWithWhatItsWriterRead() {
    source.write(1, "ann");
    catalog.saveComputed("code", () -> catalog.find(1).name() + " 1234");

    catalog.evict(1, () -> {});

    assertThat(catalog.compute("code", () -> null)).isEqualTo("ann 1234");
  }

  @Test
  void aMissThatAHitHasFollowedDoesNotCostALaterPut() {
    codes.get(1);
    Caller.start(
            () -> {
              codes.put(1, "first");
              return true;
            })
        .result();
    codes.get(1);
    codes.put(1, "second");

    assertThat(codes.get(1, String.class)).isEqualTo("second");
  }

  @Test
  void aPageDoesNotOutliveAPutThatItReadBeforeTheCommit() {
    catalog.compute(
        "page",
        () ->
            transaction.execute(
                status -> {
                  codes.put(1, "old");
                  return codes.get(1, String.class);
                }));
    codes.put(1, "new");

    assertThat(catalog.compute("page", () -> codes.get(1, String.class))).isEqualTo("new");
  }

  @Test
  void aTransactionSeesItsOwnInvalidationOfWhatItPutOrWasAboutToRead() {
    catalog.mono("key", Mono.just("old")).block();
    transaction.executeWithoutResult(
        status -> {
          Mono<String> read = catalog.mono("key", Mono.just("new"));
          catalog.saveTagged(1, "old");
          source.write(1, "new");
          catalog.invalidate("product:1", "name:old");

          assertThat(catalog.findTagged(1).name()).isEqualTo("new");
          assertThat(read.block()).isEqualTo("new");
        });
  }

  @Test
  void putIfAbsentHasOneWinnerInATransactionThatHasWrittenAndARollbackTakesItBack() {
    transaction.executeWithoutResult(
        status -> {
          JdbcTemplate database = new JdbcTemplate(app.bean(DataSource.class));
          database.execute("CREATE TABLE orders (id INT)");
          database.update("INSERT INTO orders VALUES (1)");

          assertThat(codes.putIfAbsent(1, "first")).isNull();
          assertThat(Caller.start(() -> codes.putIfAbsent(1, "second")).result().get())
              .isEqualTo("first");
          status.setRollbackOnly();
        });

    assertThat(codes.get(1)).isNull();
  }

  @Test
  void aValueIsPutAsItWasAndAlsoFromACallbackAfterTheCommit() {
    transaction.executeWithoutResult(
        status -> {
          List<String> list = new ArrayList<>(List.of("put"));
          codes.put(1, list);
          list.add("later");
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCompletion(int outcome) {
                  codes.put(2, "after");
                }
              });
        });

    assertThat(codes.get(1).get()).isEqualTo(List.of("put"));
    assertThat(codes.get(2, String.class)).isEqualTo("after");
  }

  record Stamped(int id, long at) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Stamped stamped && stamped.id == id;
    }

    @Override
    public int hashCode() {
      return id;
    }

    @Override
    public String toString() {
      return "request " + id;
    }
  }

  @Test
  void equalKeysWithOneTextShareAnEntryWhateverElseTheyHold() {
    codes.put(new Stamped(1, 100), "1234");

    assertThat(codes.get(new Stamped(1, 200), String.class)).isEqualTo("1234");
    assertThat(codes.get(new Stamped(2, 100))).isNull();
  }
}
