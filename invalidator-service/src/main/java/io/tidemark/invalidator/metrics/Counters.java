package io.tidemark.invalidator.metrics;

import com.codahale.metrics.Counter;

/** Gives a job its counters. */
@FunctionalInterface
public interface Counters {
  Counter of(Count count);
}
