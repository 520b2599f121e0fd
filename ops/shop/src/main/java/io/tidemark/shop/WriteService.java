package io.tidemark.shop;

import io.tidemark.Receipt;
import io.tidemark.publisher.InvalidationPublisher;
import java.math.BigDecimal;
import java.sql.SQLException;

/**
 * Changes the catalog, and says what changed. It knows nothing of caches, readers or regions.
 *
 * <p>Commit first and publish second, or a reader could reload the old row in between. A write is
 * finished once it has its receipt: if publishing fails, the caller must try again.
 */
public final class WriteService implements AutoCloseable {
  private final Catalog catalog;
  private final InvalidationPublisher publisher;

  public WriteService(Catalog catalog, String kafkaBootstrap, String namespace) {
    this.catalog = catalog;
    publisher = InvalidationPublisher.builder().kafka(kafkaBootstrap).namespace(namespace).build();
  }

  /** Drops the product's page, and every listing that shows the product. */
  public Receipt changePrice(long productId, BigDecimal price) throws SQLException {
    catalog.setListPrice(productId, price);
    return publisher.invalidateTags(Tags.product(productId)).join();
  }

  /** Drops the category's listing and all its product pages, however many, with one event. */
  public Receipt startSale(long categoryId, int discountPercent) throws SQLException {
    catalog.setDiscount(categoryId, discountPercent);
    return publisher.invalidateTags(Tags.category(categoryId)).join();
  }

  @Override
  public void close() {
    publisher.close();
  }
}
