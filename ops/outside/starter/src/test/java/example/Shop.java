package example;

import io.tidemark.spring.CacheTags;
import io.tidemark.spring.InvalidateTags;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.stereotype.Service;

@SpringBootApplication
@EnableCaching
class Shop {
  /** The database. */
  static final AtomicInteger PRICE = new AtomicInteger(10);

  record Product(long id, int categoryId, int price) {}

  @Service
  static class Catalog {
    @Cacheable("products")
    @CacheTags("category:#{#result.categoryId}")
    public Product find(long id) {
      return new Product(id, 7, PRICE.get());
    }

    @InvalidateTags("category:#{#category}")
    public void reprice(int category, int price) {
      PRICE.set(price);
    }
  }
}
