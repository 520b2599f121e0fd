package io.tidemark.shop.demo;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/** The third scene: the writer commits, and does nothing more, as if it had crashed. */
final class Crash {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final String ROW = "   %-8s %-16s %13s%n";

  private Crash() {}

  static void play(Shop shop) throws Exception {
    System.out.printf(
        "%n3. The writer commits a price and never reaches Kafka: an invalidator relays its outbox row%n%n");
    Change.watch(shop, service -> service.productPage(Shop.TEAPOT));
    BigDecimal before = shop.catalog.product(Shop.TEAPOT).price();
    Stopwatch sinceWrite = Stopwatch.start();
    shop.writer.changePrice(Shop.TEAPOT, new BigDecimal("30.00"));
    BigDecimal after = shop.catalog.product(Shop.TEAPOT).price();

    List<Duration> took =
        Parallel.map(
            shop.readers,
            reader -> {
              while (reader.service().productPage(Shop.TEAPOT).price().compareTo(after) != 0) {
                if (sinceWrite.elapsed().compareTo(PATIENCE) > 0) {
                  throw new DemoFailure("stale data on " + reader.name());
                }
                Thread.sleep(1);
              }
              return sinceWrite.elapsed();
            });
    System.out.printf(ROW, "reader", "product page", "fresh after");
    for (int i = 0; i < took.size(); i++) {
      System.out.printf(
          ROW, shop.readers.get(i).name(), before + " -> " + after, Stopwatch.format(took.get(i)));
    }
  }
}
