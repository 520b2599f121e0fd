/** The JSON event that Kafka carries from write services to invalidators. */
@NullMarked
package io.tidemark.event;

import org.jspecify.annotations.NullMarked;
