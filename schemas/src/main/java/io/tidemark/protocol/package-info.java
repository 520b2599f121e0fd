/** What the client and the invalidator keep in Redis. Not for use by applications. */
@NullMarked
package io.tidemark.protocol;

import org.jspecify.annotations.NullMarked;
