package io.tidemark.invalidator.status;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.util.Duration;
import io.dropwizard.validation.DurationRange;
import jakarta.validation.constraints.NotNull;

/** The {@code canary} section of the configuration. */
public final class CanarySettings {
  @JsonProperty private boolean enabled = true;

  @JsonProperty
  @NotNull
  @DurationRange(min = 100, max = 3_600_000, unit = MILLISECONDS)
  private Duration interval = Duration.seconds(1);

  public boolean enabled() {
    return enabled;
  }

  java.time.Duration interval() {
    return interval.toJavaDuration();
  }
}
