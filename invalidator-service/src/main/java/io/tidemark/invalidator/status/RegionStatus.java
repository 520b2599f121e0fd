package io.tidemark.invalidator.status;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * A region, as one of its invalidators saw it at {@code time}.
 *
 * @param state {@code current}, {@code behind}, or {@code silent} if it has stopped reporting
 */
public record RegionStatus(String name, String state, Instant time, List<LogStatus> redis) {
  private static final String CURRENT = "current";

  public RegionStatus {
    requireNonNull(name);
    requireNonNull(state);
    requireNonNull(time);
    redis = List.copyOf(redis);
  }

  static RegionStatus now(String name, List<LogStatus> logs) {
    String state = logs.stream().allMatch(LogStatus::keepsUp) ? CURRENT : "behind";
    return new RegionStatus(name, state, Instant.now().truncatedTo(ChronoUnit.MILLIS), logs);
  }

  boolean keepsUp() {
    return state.equals(CURRENT);
  }

  RegionStatus silent() {
    return new RegionStatus(name, "silent", time, redis);
  }
}
