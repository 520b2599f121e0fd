/** The local stack, for JUnit tests. */
@NullMarked
package io.tidemark.junit;

import org.jspecify.annotations.NullMarked;
