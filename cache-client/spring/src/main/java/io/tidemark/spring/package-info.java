/** Spring's cache annotations and {@code CacheManager}, on Tidemark. */
@NullMarked
package io.tidemark.spring;

import org.jspecify.annotations.NullMarked;
