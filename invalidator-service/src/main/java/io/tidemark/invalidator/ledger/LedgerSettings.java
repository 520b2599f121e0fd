package io.tidemark.invalidator.ledger;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.util.Duration;
import io.dropwizard.validation.DurationRange;
import io.tidemark.invalidator.sql.DatabaseSettings;
import jakarta.validation.constraints.NotNull;

/** The {@code ledger} section of the configuration. */
public final class LedgerSettings extends DatabaseSettings {
  static final String FILE = "tidemark-ledger";

  /**
   * With "async", an interrupt at shutdown does not close the file under H2. And by default it
   * would keep every page replaced in the last 45 seconds, which under load is gigabytes. Its own
   * tidying costs more than the inserts and never keeps up, so {@link Compaction} takes its place.
   */
  private static final String DEFAULT_URL =
      "jdbc:h2:async:./" + FILE + ";RETENTION_TIME=1000;AUTO_COMPACT_FILL_RATE=0";

  @JsonProperty private boolean enabled = true;

  @JsonProperty
  @NotNull
  @DurationRange(min = 1, max = 3650 * 86_400, unit = SECONDS)
  private Duration retention = Duration.days(7);

  public LedgerSettings() {
    super(DEFAULT_URL);
  }

  public boolean usesDefaultFile() {
    return url().equals(DEFAULT_URL);
  }

  public boolean enabled() {
    return enabled;
  }

  public java.time.Duration retention() {
    return retention.toJavaDuration();
  }
}
