package io.tidemark.shop.demo;

import io.tidemark.shop.Product;
import io.tidemark.shop.ReadService;
import io.tidemark.shop.demo.Change.Outcome;
import io.tidemark.stack.LocalStack;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The second scene: a sale changes every page in a category, all cached in both regions. */
final class Sale {
  private static final int DISCOUNT_PERCENT = 20;
  private static final int SAMPLE = 100;
  private static final int SHOPPERS_PER_REGION = 32;
  private static final int PROGRESS_STEP = 25_000;
  private static final String ROW = "   %-8s %-16s %-16s %16s%n";

  private interface Pages {
    Product get(long id) throws SQLException;
  }

  private Sale() {}

  static void play(Shop shop, LocalStack stack) throws Exception {
    try (PagesInRedis redis = new PagesInRedis(stack)) {
      // The readers will reload the sample during the purge, so those keys are not waited for.
      Change.watch(shop, Sale::sample);
      Set<String> sampleKeys = redis.awaitKeys(stack.regions().get(0), SAMPLE);

      System.out.printf("%nCaching all %,d product pages in each region%n", Shop.PRODUCTS);
      List<Integer> cached = Parallel.map(stack.regions(), region -> fill(shop, region, redis));

      System.out.printf(
          "%n2. The category goes on sale at %d%% off: one event, for the tag category:%d%n%n",
          DISCOUNT_PERCENT, Shop.KITCHEN);
      Change<List<Product>> change = Change.watch(shop, Sale::sample);
      Stopwatch sinceWrite = Stopwatch.start();
      var outcomes =
          change.follow(
              shop.writer.receiptFor(shop.writer.startSale(Shop.KITCHEN, DISCOUNT_PERCENT)),
              sinceWrite);
      List<Product> inDatabase = sampleOf(shop.catalog::product);
      printReaders(outcomes, inDatabase);
      Change.requireFresh(outcomes, inDatabase);

      List<Duration> purged =
          Parallel.map(
              stack.regions(),
              region -> {
                redis.awaitGoneExcept(region, sampleKeys);
                return sinceWrite.elapsed();
              });
      System.out.printf("%n" + ROW, "region", "pages in Redis", "left (reloaded)", "purged after");
      for (int i = 0; i < purged.size(); i++) {
        LocalStack.Region region = stack.regions().get(i);
        System.out.printf(
            ROW,
            region.name(),
            "%,d".formatted(cached.get(i)),
            redis.keys(region).size(),
            Stopwatch.format(purged.get(i)));
      }
    }
  }

  /** Reads every page through the region's first reader, and returns how many Redis then holds. */
  private static int fill(Shop shop, LocalStack.Region region, PagesInRedis redis)
      throws Exception {
    ReadService service =
        shop.readers.stream()
            .filter(reader -> reader.region().equals(region))
            .findFirst()
            .orElseThrow()
            .service();
    AtomicInteger read = new AtomicInteger();
    Parallel.map(
        IntStream.rangeClosed(1, SHOPPERS_PER_REGION).boxed().toList(),
        first -> {
          for (long id = first; id <= Shop.PRODUCTS; id += SHOPPERS_PER_REGION) {
            service.productPage(id);
            int done = read.incrementAndGet();
            if (done % PROGRESS_STEP == 0) {
              System.out.println("  %s: %,d".formatted(region.name(), done));
            }
          }
          return first;
        });
    return redis.awaitKeys(region, Shop.PRODUCTS).size();
  }

  private static void printReaders(
      List<Outcome<List<Product>>> outcomes, List<Product> inDatabase) {
    System.out.printf(ROW, "reader", "teapot", "sampled pages", "unreadable after");
    for (Outcome<List<Product>> outcome : outcomes) {
      long fresh = outcome.after().stream().filter(inDatabase::contains).count();
      System.out.printf(
          ROW,
          outcome.reader().name(),
          outcome.before().get(0).price() + " -> " + outcome.after().get(0).price(),
          fresh + "/" + SAMPLE + " fresh",
          Stopwatch.format(outcome.took()));
    }
  }

  private static List<Product> sample(ReadService service) throws SQLException {
    return sampleOf(service::productPage);
  }

  /** The teapot's page, and others from across the category. */
  private static List<Product> sampleOf(Pages pages) throws SQLException {
    List<Product> sample = new ArrayList<>();
    for (long id = Shop.TEAPOT; id <= Shop.PRODUCTS; id += Shop.PRODUCTS / SAMPLE) {
      sample.add(pages.get(id));
    }
    return sample;
  }
}
