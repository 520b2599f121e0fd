/** A read service in a JVM of its own, which records what its readers see. */
@NullMarked
package io.tidemark.chaos.reader;

import org.jspecify.annotations.NullMarked;
