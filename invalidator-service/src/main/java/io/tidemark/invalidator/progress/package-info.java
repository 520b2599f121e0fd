/** Telling the world, through Kafka, how far this region has come. */
@NullMarked
package io.tidemark.invalidator.progress;

import org.jspecify.annotations.NullMarked;
