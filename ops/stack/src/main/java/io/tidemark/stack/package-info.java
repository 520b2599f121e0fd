/**
 * Real Kafka, Redis and invalidators as child processes on loopback, with the means to kill, freeze
 * and delay them. Tests, benchmarks and {@code ops/run} all start their servers here.
 */
@NullMarked
package io.tidemark.stack;

import org.jspecify.annotations.NullMarked;
