package io.tidemark.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An instance's state at one moment. Reads are answered whatever it says.
 *
 * @param blind whether {@code staleness} has reached {@code maxStaleness}, so that only values
 *     loaded within that time are served
 * @param staleness every invalidation older than this has been applied
 * @param redisAvailable whether Redis is connected and no node has stopped answering
 * @param problem what is wrong that waiting will not cure, such as a thread that is not running or
 *     credentials that Kafka refuses. A health check should fail on it. Null if there is nothing.
 */
public record Health(
    boolean blind, Duration staleness, boolean redisAvailable, @Nullable String problem) {}
