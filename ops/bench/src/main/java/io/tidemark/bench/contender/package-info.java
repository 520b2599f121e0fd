/** Tidemark and what it is compared with, behind interfaces that give them all the same work. */
@NullMarked
package io.tidemark.bench.contender;

import org.jspecify.annotations.NullMarked;
