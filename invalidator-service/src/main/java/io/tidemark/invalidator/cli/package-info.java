/** The commands that call a running invalidator's admin API. */
@NullMarked
package io.tidemark.invalidator.cli;

import org.jspecify.annotations.NullMarked;
