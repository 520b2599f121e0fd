/**
 * What happened in a run, and the checker that judges it. Times are {@link System#nanoTime}, which
 * on one machine is the same clock in every process.
 */
@NullMarked
package io.tidemark.chaos.history;

import org.jspecify.annotations.NullMarked;
