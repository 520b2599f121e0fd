/** Bugs planted in a copy of the product, to show that the checker finds them. */
@NullMarked
package io.tidemark.chaos.plant;

import org.jspecify.annotations.NullMarked;
