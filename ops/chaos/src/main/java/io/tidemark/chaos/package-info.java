/** The command {@code ops/run chaos}, and its report. */
@NullMarked
package io.tidemark.chaos;

import org.jspecify.annotations.NullMarked;
