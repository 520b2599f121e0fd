package io.tidemark.invalidator.admin;

import io.tidemark.Namespace;
import io.tidemark.invalidator.inspect.Store;
import io.tidemark.invalidator.ledger.Ledger;
import io.tidemark.invalidator.status.Regions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the admin connector can reach of one namespace.
 *
 * @param stores by the name of their Redis
 * @param publishers by the name of their Kafka cluster; each is made on first use
 * @param ledger null if this region keeps none
 */
public record Served(
    Namespace namespace,
    Regions regions,
    Map<String, Store> stores,
    Map<String, LazyPublisher> publishers,
    @Nullable Ledger ledger) {}
