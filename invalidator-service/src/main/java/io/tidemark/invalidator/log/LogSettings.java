package io.tidemark.invalidator.log;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What this replica wants of a log. Where replicas differ, the log keeps every source, the longest
 * lag and its present buckets for as long as one of them asks for that.
 *
 * @param sources the names of the Kafka clusters that all have to vouch
 * @param buckets null for the number that suits the deployment
 */
public record LogSettings(
    List<String> sources, Duration sourceLag, @Nullable Integer buckets, long maxBytes) {}
