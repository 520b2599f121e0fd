package io.tidemark.invalidator.log;

import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.protocol.TargetId;
import java.util.List;

/**
 * The contents of one frame, and the checkpoint that the log has with it.
 *
 * @param targets once for each event that names them, which lets a writer tell if it raced another
 * @param events the fingerprints of the events that lie wholly in it
 */
public record Batch(List<TargetId> targets, List<Long> events, Checkpoint checkpoint) {}
