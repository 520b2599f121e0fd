/** The work that is measured. A scenario also checks every answer that it is given. */
@NullMarked
package io.tidemark.bench.scenario;

import org.jspecify.annotations.NullMarked;
