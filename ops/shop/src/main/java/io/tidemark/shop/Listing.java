package io.tidemark.shop;

import java.util.List;

/** The first products of a category. */
public record Listing(List<Product> products) {
  /** Every caller is handed the same cached object, so it must not be changeable. */
  public Listing {
    products = List.copyOf(products);
  }
}
