package io.tidemark.invalidator.outbox;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.util.Duration;
import io.dropwizard.validation.DurationRange;
import io.tidemark.Namespace;
import io.tidemark.invalidator.sql.DatabaseSettings;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import org.jspecify.annotations.Nullable;

/** One database in the {@code outbox} section of the configuration. */
public final class OutboxSettings extends DatabaseSettings {
  @JsonProperty
  @NotNull
  @Pattern(regexp = Namespace.PATTERN, message = "must be " + Namespace.RULE)
  private String name = "default";

  /** The cluster to publish to; needed if there are several. */
  @JsonProperty private @Nullable String kafka;

  @JsonProperty
  @NotNull
  @DurationRange(min = 5, max = 5_000, unit = MILLISECONDS)
  private Duration pollInterval = Duration.milliseconds(200);

  @JsonProperty
  @NotNull
  @DurationRange(min = 100, max = 3_600_000, unit = MILLISECONDS)
  private Duration maxAge = Duration.seconds(10);

  public OutboxSettings() {
    super(null);
  }

  public String name() {
    return name;
  }

  public @Nullable String kafka() {
    return kafka;
  }

  java.time.Duration pollInterval() {
    return pollInterval.toJavaDuration();
  }

  java.time.Duration maxAge() {
    return maxAge.toJavaDuration();
  }
}
