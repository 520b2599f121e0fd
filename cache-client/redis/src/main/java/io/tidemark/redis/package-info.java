/** Redis access shared by the client and the invalidator. Not for use by applications. */
@NullMarked
package io.tidemark.redis;

import org.jspecify.annotations.NullMarked;
