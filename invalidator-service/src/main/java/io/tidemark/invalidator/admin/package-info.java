/** What operators and orchestrators see on the admin connector. */
@NullMarked
package io.tidemark.invalidator.admin;

import org.jspecify.annotations.NullMarked;
