package io.tidemark.differential.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.differential.harness.Application;
import io.tidemark.differential.harness.Background;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Gate;
import io.tidemark.differential.harness.Run;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A manager inside a wrapper works as it does without one. */
class WrappedManagerIT extends Differential {
  enum Wrapper {
    TRANSACTION_AWARE(Wrappers.TransactionAware.class),
    JDK_PROXY(Wrappers.JdkProxy.class),
    CGLIB_PROXY(Wrappers.CglibProxy.class),
    DECORATOR(Wrappers.Decorator.class);

    final Application application;

    Wrapper(Class<?> wiring) {
      application = Application.of(Products.class, Transactions.class, wiring);
    }
  }

  static class Transactions {
    @Bean
    PlatformTransactionManager transactionManager() {
      return new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    }
  }

  @AfterAll
  static void stop() {
    Stream.of(Wrapper.values()).forEach(wrapper -> wrapper.application.close());
  }

  @ParameterizedTest
  @EnumSource
  void instancesShareAValueAndFillingEvictsNothing(Wrapper wrapper) {
    wrapper.application.compareWithRedis(
        run -> {
          run.source.write(run.id, "tea");
          run.source.write(run.id + 1, "cake");
          run.expectOnBoth(Products.class, products -> products.find(run.id), "tea");
          run.expectOnBoth(Products.class, products -> products.findWithSync(run.id + 1), "cake");
          run.expectLoads("of two keys", 2);
          assertThat(run.hear()).as("events published").isZero();
        });
  }

  @ParameterizedTest
  @EnumSource
  void evictionsAndPutsReachTheOtherInstance(Wrapper wrapper) {
    wrapper.application.compareWithRedis(
        run -> {
          run.b(Products.class).find(run.id + 1);
          run.source.write(run.id, "first");
          expect(run, "first");
          run.b(Products.class).rename(run.id, "evicted");
          expect(run, "evicted");
          run.b(Products.class).renameAndClear(run.id, "cleared");
          expect(run, "cleared");
          run.a(Products.class).save(run.id, "put");
          expect(run, "put");
          run.expectLoads("with a warm-up and two evictions", 4);
        });
  }

  @ParameterizedTest
  @EnumSource
  void tagsInvalidate(Wrapper wrapper) {
    wrapper.application.compareWithUncached(
        run -> {
          int later = run.id + 1;
          for (String name : List.of("first", "changed")) {
            run.b(Products.class).renameByTag(run.id, name);
            run.b(Products.class).renameByTag(later, name);
            run.hear();
            run.expectOnBoth(Products.class, products -> products.findTagged(run.id), name);
            run.expectOnBoth(Products.class, products -> products.findLater(later).join(), name);
            run.expectLoads("of two keys", 2);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void aLoadThatAnEvictionOvertakesIsNotKept(Wrapper wrapper) {
    wrapper.application.compareWithUncached(
        run -> {
          Gate gate = new Gate();
          Background<String> slow =
              Background.call(
                  () ->
                      run.a(Products.class)
                          .compute(
                              run.id,
                              () -> {
                                gate.pass();
                                return "first";
                              }));
          gate.awaitArrival();
          run.b(Products.class).rename(run.id, "changed");
          run.hear();
          gate.open();

          assertThat(slow.result()).isEqualTo("first");
          expect(run, "changed");
        });
  }

  @Test
  void theTransactionAwareProxyAppliesWritesAtTheCommitAndDropsThemAtARollback() {
    Wrapper.TRANSACTION_AWARE.application.compareWithRedis(
        run -> {
          TransactionTemplate transactions = run.a(TransactionTemplate.class);
          Cache cache = run.a(CacheManager.class).getCache("products");
          run.source.write(run.id, "first");
          expect(run, "first");
          transactions.executeWithoutResult(
              transaction -> {
                cache.put(run.id, "rolled back");
                transaction.setRollbackOnly();
              });
          expect(run, "first");
          transactions.executeWithoutResult(
              transaction -> run.a(Products.class).rename(run.id, "evicted"));
          expect(run, "evicted");
          transactions.executeWithoutResult(
              transaction -> {
                run.source.write(run.id, "put");
                cache.put(run.id, "put");
              });
          expect(run, "put");
        });
  }

  @Test
  void aDecoratorThatGivesEachTenantItsOwnCachesKeepsThemApart() {
    keepsTenantsApart(Wrappers.DecoratedManager.NAME_PREFIX);
  }

  @Test
  void aDecoratorThatGivesEachTenantItsOwnKeysKeepsThemApart() {
    keepsTenantsApart(Wrappers.DecoratedManager.KEY_PREFIX);
  }

  private static void keepsTenantsApart(ThreadLocal<String> prefix) {
    Wrapper.DECORATOR.application.compareWithRedis(
        run -> {
          for (String tenant : List.of("ann", "bob", "ann")) {
            prefix.set(tenant);
            run.expectOnBoth(
                Products.class, products -> products.compute(run.id, prefix::get), tenant);
          }
          run.expectLoads("for two tenants", 2);
          run.b(Products.class).rename(run.id, "changed");
          expect(run, "changed");
        });
  }

  private static void expect(Run run, String name) {
    run.hear();
    run.expectOnBoth(Products.class, products -> products.find(run.id), name);
  }
}
