/** The {@code ops/run bench} command. */
@NullMarked
package io.tidemark.bench;

import org.jspecify.annotations.NullMarked;
