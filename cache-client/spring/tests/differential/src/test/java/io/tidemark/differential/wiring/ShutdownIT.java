package io.tidemark.differential.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.differential.harness.Application;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import jakarta.annotation.PreDestroy;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;

/** Beans use the cache while their instance stops. */
class ShutdownIT extends Differential {
  private static final Application APPLICATION =
      Application.of(Leaver.class, Products.class).withOneInstance();

  @AfterAll
  static void stop() {
    APPLICATION.close();
  }

  @Test
  void aDestroyMethodReads() {
    APPLICATION.compareWithRedis(
        run -> {
          run.source.write(run.id, "hit");
          run.source.write(run.id + 1, "miss");
          run.a(Products.class).find(run.id);
          assertThat(
                  whileStopping(
                      run, products -> products.find(run.id) + " " + products.find(run.id + 1)))
              .isEqualTo("hit miss");
          run.expectLoads("of two keys", 2);
        });
  }

  @Test
  void aDestroyMethodEvicts() {
    APPLICATION.compareWithRedis(
        run -> {
          run.source.write(run.id, "first");
          run.a(Products.class).find(run.id);
          assertThat(
                  whileStopping(
                      run,
                      products -> {
                        products.rename(run.id, "changed");
                        return "evicted";
                      }))
              .isEqualTo("evicted");
          run.hear();
          assertThat(run.a(Products.class).find(run.id)).isEqualTo("changed");
        });
  }

  private static String whileStopping(Run run, Function<Products, String> action) {
    Leaver leaver;
    try (ConfigurableApplicationContext instance = run.startAnother()) {
      leaver = instance.getBean(Leaver.class);
      leaver.action = action;
    }
    return leaver.outcome;
  }

  /** Nothing tells Spring that this bean needs the cache manager. */
  static class Leaver {
    @Autowired private Products products;
    private Function<Products, String> action = unused -> "idle";
    private String outcome;

    @PreDestroy
    void leave() {
      outcome = Run.outcome(() -> action.apply(products));
    }
  }
}
