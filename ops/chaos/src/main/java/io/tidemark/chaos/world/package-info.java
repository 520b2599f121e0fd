/** The processes of a run, and the steps that every scenario takes. */
@NullMarked
package io.tidemark.chaos.world;

import org.jspecify.annotations.NullMarked;
