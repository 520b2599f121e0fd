/** The rows, the database that holds them, and the writer. */
@NullMarked
package io.tidemark.chaos.workload;

import org.jspecify.annotations.NullMarked;
