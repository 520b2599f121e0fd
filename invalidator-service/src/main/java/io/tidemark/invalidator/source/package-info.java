/** Kafka: reading and publishing events, and knowing how far they go. */
@NullMarked
package io.tidemark.invalidator.source;

import org.jspecify.annotations.NullMarked;
