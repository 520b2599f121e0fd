package io.tidemark.client;

import java.time.Duration;

/**
 * An instance's state at one moment. Reads are answered whatever it says.
 *
 * @param blind whether {@code staleness} has reached {@code maxStaleness}, so that only values
 *     loaded within that time are served
 * @param staleness every invalidation older than this has been applied
 * @param redisAvailable whether Redis is connected and no node has stopped answering
 */
public record Health(boolean blind, Duration staleness, boolean redisAvailable) {}
