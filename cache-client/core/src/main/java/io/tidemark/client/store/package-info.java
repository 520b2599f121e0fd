/** The second level: entries and leases in Redis. Not for use by applications. */
@NullMarked
package io.tidemark.client.store;

import org.jspecify.annotations.NullMarked;
