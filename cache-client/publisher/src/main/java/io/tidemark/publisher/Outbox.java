package io.tidemark.publisher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidemark.Invalidation;
import io.tidemark.Namespace;
import io.tidemark.event.EventCodec;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * Writes invalidations in the transaction that makes the change, so that neither can be committed
 * without the other. The invalidator relays them to Kafka. It is immutable, and connects to
 * nothing.
 *
 * <pre>{@code
 * Outbox outbox = Outbox.forNamespace("shop").withSource("catalog-writer");
 *
 * connection.setAutoCommit(false);
 * updatePrice(connection);
 * outbox.invalidateTags(connection, "product:42");
 * connection.commit();
 * }</pre>
 *
 * <p>If a method throws, roll the transaction back.
 */
public final class Outbox {
  private static final String INSERT =
      "INSERT INTO tidemark.outbox (namespace, event) VALUES (?, ?)";

  private final Namespace namespace;
  private final Labels labels;

  private Outbox(Namespace namespace, Labels labels) {
    this.namespace = namespace;
    this.labels = labels;
  }

  public static Outbox forNamespace(String namespace) {
    return new Outbox(
        new Namespace(requireNonNull(namespace, "namespace is null")), Labels.ID_ONLY);
  }

  /** A copy that names this service in its events. */
  public Outbox withSource(String source) {
    return new Outbox(namespace, Labels.withSource(source));
  }

  /** Drops every entry, in any cache, that has one of these tags. */
  public Invalidation invalidateTags(Connection transaction, String... tags) throws SQLException {
    return publish(transaction, Invalidation.builder().tags(tags).build());
  }

  /** Drops one entry, whose key is a string, an integer, a UUID or an enum. */
  public Invalidation invalidateKey(Connection transaction, String cache, Object key)
      throws SQLException {
    return publish(transaction, Invalidation.builder().key(cache, key).build());
  }

  /** Drops every entry of a cache. */
  public Invalidation invalidateCache(Connection transaction, String cache) throws SQLException {
    return publish(transaction, Invalidation.builder().cache(cache).build());
  }

  /**
   * Adds one event to the transaction.
   *
   * @return the event with its id and source. For a receipt, give it to an {@link
   *     InvalidationPublisher} as well, after the commit.
   * @throws IllegalStateException if the connection is in auto-commit mode
   * @throws IllegalArgumentException after adding it, if it has a {@link Invalidation#mistake}
   */
  public Invalidation publish(Connection transaction, Invalidation invalidation)
      throws SQLException {
    Invalidation event = labels.applyTo(invalidation);
    if (transaction.getAutoCommit()) {
      throw new IllegalStateException(
          "the connection is in auto-commit mode, so the event would not be in the change's transaction");
    }
    try (PreparedStatement insert = transaction.prepareStatement(INSERT)) {
      insert.setString(1, namespace.name());
      insert.setString(2, new String(EventCodec.encode(event), UTF_8));
      insert.executeUpdate();
    }
    if (event.mistake().isPresent()) {
      throw new IllegalArgumentException(event.mistake().get());
    }
    return event;
  }
}
