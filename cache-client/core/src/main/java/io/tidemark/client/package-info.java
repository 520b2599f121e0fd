/** A two-level cache whose entries are invalidated by tag. Start at {@link Tidemark}. */
@NullMarked
package io.tidemark.client;

import org.jspecify.annotations.NullMarked;
