package io.tidemark.shop.demo;

import io.tidemark.client.Tidemark;
import io.tidemark.shop.Catalog;
import io.tidemark.shop.ReadService;
import io.tidemark.shop.WriteService;
import io.tidemark.stack.LocalStack;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/**
 * The shop as deployed: one database, one write service, and two read services in each region. They
 * run in this JVM, but hear of each other only through Kafka and Redis.
 */
final class Shop implements AutoCloseable {
  // What catalog.sql puts on the shelves: products 1 to PRODUCTS, all in one category.
  static final long KITCHEN = 7;
  static final long TEAPOT = 2;
  static final int PRODUCTS = 100_000;

  private static final int READERS_PER_REGION = 2;

  final Catalog catalog;
  final WriteService writer;
  final List<Reader> readers = new ArrayList<>();

  record Reader(String name, LocalStack.Region region, ReadService service) {}

  Shop(LocalStack stack, DataSource database, double audited) {
    catalog = new Catalog(database);
    writer = new WriteService(catalog, stack.kafka().bootstrap(), stack.namespace());
    for (LocalStack.Region region : stack.regions()) {
      for (int i = 1; i <= READERS_PER_REGION; i++) {
        ReadService service =
            new ReadService(
                catalog,
                Tidemark.builder()
                    .redis(region.redis().uri())
                    .namespace(stack.namespace())
                    .instanceName(region.name() + "-" + i),
                audited);
        readers.add(new Reader(region.name() + "-" + i, region, service));
      }
    }
  }

  @Override
  public void close() {
    readers.forEach(reader -> reader.service().close());
    writer.close();
  }
}
