package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tidemark.client.Loader;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import io.tidemark.junit.TidemarkStack;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.stack.LocalStack;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@TidemarkStack
class MainJobTest {
  record Product(long id, int price) {}

  private final AtomicInteger price = new AtomicInteger(10);
  private final Loader<Long, Product, RuntimeException> loader =
      (id, load) -> {
        load.tag("category:7");
        return new Product(id, price.get());
      };

  @Test
  void aTagIsInvalidatedInEveryRegion(LocalStack stack) {
    try (InvalidationPublisher publisher =
        InvalidationPublisher.builder()
            .kafka(stack.kafka().bootstrap())
            .namespace(stack.namespace())
            .build()) {
      for (LocalStack.Region region : stack.regions()) {
        try (Tidemark first = connect(stack, region);
            Tidemark second = connect(stack, region)) {
          Product old = products(first).get(42L, loader);
          price.incrementAndGet();
          TaggedCache<Long, Product> products = products(second);
          assertEquals(old, products.get(42L, loader));

          second.await(publisher.invalidateTags("category:7").join(), Duration.ofSeconds(10));

          assertEquals(price.get(), products.get(42L, loader).price());
        }
      }
    }
  }

  private static Tidemark connect(LocalStack stack, LocalStack.Region region) {
    return Tidemark.builder().redis(region.redis().uri()).namespace(stack.namespace()).build();
  }

  private static TaggedCache<Long, Product> products(Tidemark tidemark) {
    return tidemark.cache("products", Long.class, Product.class).build();
  }
}
