package io.tidemark.invalidator.log;

import io.tidemark.invalidator.source.Checkpoint;

/** By the frame {@code seq}, a log had every event before {@code checkpoint}. */
public record Reached(Checkpoint checkpoint, long seq) {}
