/**
 * Turns a Spring cache key into the names of its entry. Applications do not use this package.
 *
 * <p>An object's fields are not its equality. They can hold more, such as a name beside an id, or
 * less, such as transient state. So a key is described twice. {@code TextWriter} writes all that is
 * known of it, so that unequal keys never share an entry. {@code GroupWriter} writes only what its
 * equality surely needs, so that evicting with an equal key reaches the entry.
 */
@NullMarked
package io.tidemark.spring.key;

import org.jspecify.annotations.NullMarked;
