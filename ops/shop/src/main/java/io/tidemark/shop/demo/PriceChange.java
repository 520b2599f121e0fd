package io.tidemark.shop.demo;

import io.tidemark.shop.Listing;
import io.tidemark.shop.Product;
import io.tidemark.shop.ReadService;
import io.tidemark.shop.demo.Change.Outcome;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;

/** The first scene: one price changes, on the product's page and in its category's listing. */
final class PriceChange {
  private static final int REHEARSALS = 20;
  private static final String ROW = "   %-8s %-16s %-16s %13s%n";

  private record Pages(Product page, Listing listing) {
    BigDecimal listedPrice() {
      return listing.products().stream()
          .filter(product -> product.id() == page.id())
          .findFirst()
          .orElseThrow()
          .price();
    }
  }

  private PriceChange() {}

  static void play(Shop shop) throws Exception {
    System.out.printf("Warming up with %d writes%n", REHEARSALS);
    BigDecimal usual = shop.catalog.product(Shop.TEAPOT).price();
    for (int i = 0; i < REHEARSALS; i++) {
      changePrice(shop, usual);
    }

    BigDecimal reduced = new BigDecimal("19.50");
    System.out.printf(
        "%n1. The teapot's price goes from %s to %s: one event, for the tag product:%d%n%n",
        usual, reduced, Shop.TEAPOT);
    List<Outcome<Pages>> outcomes = changePrice(shop, reduced);
    System.out.printf(ROW, "reader", "product page", "listing", "fresh after");
    for (Outcome<Pages> outcome : outcomes) {
      System.out.printf(
          ROW,
          outcome.reader().name(),
          outcome.before().page().price() + " -> " + outcome.after().page().price(),
          outcome.before().listedPrice() + " -> " + outcome.after().listedPrice(),
          Stopwatch.format(outcome.took()));
    }
    Change.requireFresh(
        outcomes, new Pages(shop.catalog.product(Shop.TEAPOT), shop.catalog.listing(Shop.KITCHEN)));
  }

  private static List<Outcome<Pages>> changePrice(Shop shop, BigDecimal price) throws Exception {
    Change<Pages> change = Change.watch(shop, PriceChange::read);
    Stopwatch sinceWrite = Stopwatch.start();
    return change.follow(
        shop.writer.receiptFor(shop.writer.changePrice(Shop.TEAPOT, price)), sinceWrite);
  }

  private static Pages read(ReadService service) throws SQLException {
    return new Pages(service.productPage(Shop.TEAPOT), service.categoryListing(Shop.KITCHEN));
  }
}
