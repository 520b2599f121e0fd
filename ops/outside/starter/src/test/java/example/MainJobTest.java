package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.junit.TidemarkStack;
import io.tidemark.stack.LocalStack;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@TidemarkStack
class MainJobTest {
  @Autowired Shop.Catalog catalog;

  @Test
  void aTagIsInvalidatedInEveryRegion(LocalStack stack) {
    try (var second = SpringApplication.run(Shop.class);
        var far =
            SpringApplication.run(
                Shop.class,
                "--tidemark.redis=" + stack.region("us").redis().uri(),
                "--tidemark.kafka=")) {
      Shop.Catalog near = second.getBean(Shop.Catalog.class);
      Shop.Catalog distant = far.getBean(Shop.Catalog.class);
      Shop.Product old = catalog.find(42);
      distant.find(42);
      Shop.PRICE.incrementAndGet();
      assertThat(near.find(42)).as("from Redis").isEqualTo(old);
      assertThat(distant.find(42)).isEqualTo(old);

      catalog.reprice(7, 99);

      assertThat(catalog.find(42).price()).isEqualTo(99);
      await().until(() -> near.find(42).price() == 99 && distant.find(42).price() == 99);
    }
  }
}
