/** The vocabulary that write services, read services and the invalidator share. */
@NullMarked
package io.tidemark;

import org.jspecify.annotations.NullMarked;
