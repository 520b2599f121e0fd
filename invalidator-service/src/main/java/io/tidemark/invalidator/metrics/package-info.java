/** What the invalidator counts, for Prometheus and for Dropwizard. */
@NullMarked
package io.tidemark.invalidator.metrics;

import org.jspecify.annotations.NullMarked;
