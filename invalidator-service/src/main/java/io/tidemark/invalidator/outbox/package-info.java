/**
 * Relaying the transactional outbox to Kafka.
 *
 * <p>The table is the whole state: a row is there until Kafka has acknowledged it. No relay
 * remembers how far it has come, so a transaction that commits late is found like any other. Row
 * locks divide the work among replicas, and a crash before the delete costs a duplicate, which is
 * harmless.
 */
@NullMarked
package io.tidemark.invalidator.outbox;

import org.jspecify.annotations.NullMarked;
