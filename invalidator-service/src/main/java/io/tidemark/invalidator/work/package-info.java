/** The threads that the invalidator's jobs run on. */
@NullMarked
package io.tidemark.invalidator.work;

import org.jspecify.annotations.NullMarked;
