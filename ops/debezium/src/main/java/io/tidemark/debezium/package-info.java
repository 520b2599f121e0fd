/** Real Debezium without Kafka Connect, for tests. */
@NullMarked
package io.tidemark.debezium;

import org.jspecify.annotations.NullMarked;
