/** The Dropwizard application that applies a namespace's events to one region's Redis. */
@NullMarked
package io.tidemark.invalidator;

import org.jspecify.annotations.NullMarked;
