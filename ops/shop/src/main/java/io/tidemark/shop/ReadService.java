package io.tidemark.shop;

import static java.util.Objects.requireNonNull;

import io.tidemark.Receipt;
import io.tidemark.client.Load;
import io.tidemark.client.TaggedCache;
import io.tidemark.client.Tidemark;
import java.sql.SQLException;
import java.time.Duration;

/**
 * Serves product pages and category listings from its own memory, or else its region's Redis, or
 * else the database. Each value is tagged with the data it was made from.
 */
public final class ReadService implements AutoCloseable {
  private final Catalog catalog;
  private final Tidemark tidemark;
  private final TaggedCache<Long, Product> products;
  private final TaggedCache<Long, Listing> listings;

  /** {@code audited} is the share of product pages that are checked against the database. */
  public ReadService(Catalog catalog, Tidemark.Builder region, double audited) {
    this.catalog = catalog;
    tidemark = region.build();
    products =
        tidemark
            .cache("products", Long.class, Product.class)
            .ttl(Duration.ofHours(1))
            .localMaxEntries(10_000)
            .audit(audited)
            .build();
    listings =
        tidemark.cache("listings", Long.class, Listing.class).ttl(Duration.ofHours(1)).build();
  }

  public Product productPage(long productId) throws SQLException {
    return requireNonNull(products.get(productId, this::loadProduct));
  }

  private Product loadProduct(long id, Load load) throws SQLException {
    Product product = catalog.product(id);
    // Only the row says which category this is. Tagging after the read is safe: if the category
    // was invalidated in the meantime, the value is not cached.
    load.tag(Tags.product(id), Tags.category(product.categoryId()));
    return product;
  }

  public Listing categoryListing(long categoryId) throws SQLException {
    return requireNonNull(listings.get(categoryId, this::loadListing));
  }

  private Listing loadListing(long id, Load load) throws SQLException {
    Listing listing = catalog.listing(id);
    load.tag(Tags.category(id));
    listing.products().forEach(product -> load.tag(Tags.product(product.id())));
    return listing;
  }

  /**
   * Returns once reads here reflect the write that gave {@code receipt}. Every reader gets there
   * unasked; call this for someone who must see their own change on the very next page.
   */
  public void catchUpWith(Receipt receipt) {
    tidemark.await(receipt, Duration.ofSeconds(10));
  }

  @Override
  public void close() {
    tidemark.close();
  }
}
