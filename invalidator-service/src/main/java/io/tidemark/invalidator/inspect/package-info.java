/**
 * Looking inside a Redis for an operator, in bounded commands and bounded time. No value is read.
 */
@NullMarked
package io.tidemark.invalidator.inspect;

import org.jspecify.annotations.NullMarked;
