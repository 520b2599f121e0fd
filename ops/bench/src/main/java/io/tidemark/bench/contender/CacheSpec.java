package io.tidemark.bench.contender;

import java.time.Duration;

/** All that a scenario may set. Every other option of every contender stays at its default. */
public record CacheSpec(String name, Duration ttl, long localEntries) {
  /** With a TTL that outlasts any scenario. */
  public static CacheSpec lasting(String name, long localEntries) {
    return new CacheSpec(name, Duration.ofMinutes(10), localEntries);
  }
}
