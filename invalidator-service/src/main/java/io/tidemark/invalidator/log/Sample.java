package io.tidemark.invalidator.log;

import io.tidemark.invalidator.source.Checkpoint;

/** Every event that Kafka had acknowledged before {@code time} lies before {@code end}. */
public record Sample(long time, Checkpoint end) {}
