/**
 * The record of who invalidated what, and when each region obeyed.
 *
 * <p>The ledger reads Kafka for itself, so invalidation never waits for it. Its place in each topic
 * is a row in the same database, moved by compare-and-set in the transaction that adds the records.
 * So there is no gap and no duplicate after a crash, an outage or a restore, with any number of
 * replicas.
 */
@NullMarked
package io.tidemark.invalidator.ledger;

import org.jspecify.annotations.NullMarked;
