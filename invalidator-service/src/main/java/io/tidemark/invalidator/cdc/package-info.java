/**
 * Turning Debezium's change records into events.
 *
 * <p>A target is filled in from the old row and from the new. A value that has a few possible texts
 * gives a target for each. Whenever a value is missing, or its type or encoding is in doubt, the
 * target is {@linkplain io.tidemark.invalidator.cdc.UnknownValueException unknown}, and a wider one
 * is invalidated in its place: that costs hits, where a guess could leave stale data.
 */
@NullMarked
package io.tidemark.invalidator.cdc;

import org.jspecify.annotations.NullMarked;
