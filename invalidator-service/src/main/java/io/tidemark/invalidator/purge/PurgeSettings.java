package io.tidemark.invalidator.purge;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.util.Duration;
import io.dropwizard.validation.DurationRange;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

/** The {@code purge} section of the configuration. */
public final class PurgeSettings {
  /** How far the purge stays behind the log, so that stores in flight are seldom refused. */
  @JsonProperty
  @NotNull
  @DurationRange(min = 50, max = 3_600_000, unit = MILLISECONDS)
  private Duration delay = Duration.milliseconds(500);

  /** How many sets are scanned, and how many pages unlinked, at a time. */
  @JsonProperty
  @Min(1)
  @Max(256)
  private int concurrency = 8;

  /** The least rest between two sweeps. */
  @JsonProperty
  @NotNull
  @DurationRange(min = 100, max = 86_400_000, unit = MILLISECONDS)
  private Duration sweepInterval = Duration.minutes(1);

  public java.time.Duration delay() {
    return delay.toJavaDuration();
  }

  public int concurrency() {
    return concurrency;
  }

  public java.time.Duration sweepInterval() {
    return sweepInterval.toJavaDuration();
  }
}
