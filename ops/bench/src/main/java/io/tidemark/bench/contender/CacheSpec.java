package io.tidemark.bench.contender;

import java.time.Duration;

/** All that a scenario may set. The rest is the same in every scenario. */
public record CacheSpec(String name, Duration ttl, long localEntries) {
  private static final int TINY_L1 = 100;

  /** With a TTL that outlasts any scenario. */
  public static CacheSpec lasting(String name, long localEntries) {
    return new CacheSpec(name, Duration.ofMinutes(10), localEntries);
  }

  /**
   * With an L1 that is too small to hold a scenario's keys. It stays switched on, because a real L2
   * hit also misses L1, fills it and evicts from it.
   */
  public static CacheSpec mostlyRemote(String name) {
    return lasting(name, TINY_L1);
  }

  boolean isMostlyRemote() {
    return localEntries <= TINY_L1;
  }
}
