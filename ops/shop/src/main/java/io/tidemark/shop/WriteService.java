package io.tidemark.shop;

import io.tidemark.Invalidation;
import io.tidemark.Receipt;
import io.tidemark.publisher.InvalidationPublisher;
import io.tidemark.publisher.Outbox;
import java.math.BigDecimal;
import java.sql.SQLException;

/**
 * Changes the catalog, and says what changed. It knows nothing of caches, readers or regions.
 *
 * <p>Each invalidation is committed with its change, through the outbox. From then on it cannot be
 * lost, whatever happens to this service or to Kafka.
 */
public final class WriteService implements AutoCloseable {
  private final Catalog catalog;
  private final Outbox outbox;
  private final InvalidationPublisher publisher;

  public WriteService(Catalog catalog, String kafkaBootstrap, String namespace) {
    this.catalog = catalog;
    outbox = Outbox.forNamespace(namespace).withSource("shop-writer");
    publisher = InvalidationPublisher.builder().kafka(kafkaBootstrap).namespace(namespace).build();
  }

  /** Drops the product's page, and every listing that shows the product. */
  public Invalidation changePrice(long productId, BigDecimal price) throws SQLException {
    return catalog.commit(
        transaction -> {
          catalog.setListPrice(transaction, productId, price);
          return outbox.invalidateTags(transaction, Tags.product(productId));
        });
  }

  /** Drops the category's listing and all its product pages, however many, with one event. */
  public Invalidation startSale(long categoryId, int discountPercent) throws SQLException {
    return catalog.commit(
        transaction -> {
          catalog.setDiscount(transaction, categoryId, discountPercent);
          return outbox.invalidateTags(transaction, Tags.category(categoryId));
        });
  }

  /** Only for a caller who must see the change on its very next read. A second copy is harmless. */
  public Receipt receiptFor(Invalidation committed) {
    return publisher.publish(committed).join();
  }

  @Override
  public void close() {
    publisher.close();
  }
}
