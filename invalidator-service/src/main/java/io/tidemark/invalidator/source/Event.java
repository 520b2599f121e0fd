package io.tidemark.invalidator.source;

import io.tidemark.protocol.TargetId;
import java.util.List;

/**
 * A Kafka record, reduced to what the log needs. One with no targets still moves the checkpoint: a
 * malformed record, or offsets taken by a transaction's markers.
 */
public record Event(
    int partition, long offset, int leaderEpoch, List<TargetId> targets, long fingerprint) {}
