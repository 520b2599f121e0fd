/** The faults. Each shows that it took effect, or fails. */
@NullMarked
package io.tidemark.chaos.scenario;

import org.jspecify.annotations.NullMarked;
