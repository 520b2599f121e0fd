package io.tidemark.differential.harness;

import io.tidemark.junit.TidemarkStack;
import io.tidemark.stack.LocalStack;
import org.junit.jupiter.api.BeforeAll;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.ComponentScan.Filter;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.stereotype.Service;

/** The base of every test class. */
@TidemarkStack
public abstract class Differential {
  /**
   * Has every {@code @Service} of the suite, and is never stopped. Cases use caches of their own.
   */
  public static final Application SHARED =
      Application.of(AllServices.class)
          .withJpa("spring.jpa.properties.hibernate.cache.use_second_level_cache=false");

  @BeforeAll
  static void connect(LocalStack stack) {
    Servers.connect(stack);
  }

  @EnableAsync
  @ComponentScan(
      basePackages = "io.tidemark.differential",
      useDefaultFilters = false,
      includeFilters = @Filter(Service.class))
  static class AllServices {}
}
