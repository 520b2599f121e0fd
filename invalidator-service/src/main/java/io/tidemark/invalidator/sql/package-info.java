/** Connections and migrations, for the outbox and the ledger. */
@NullMarked
package io.tidemark.invalidator.sql;

import org.jspecify.annotations.NullMarked;
