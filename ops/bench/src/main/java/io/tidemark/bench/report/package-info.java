/** Figures, their targets, and how they are printed. */
@NullMarked
package io.tidemark.bench.report;

import org.jspecify.annotations.NullMarked;
