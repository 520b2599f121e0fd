package io.tidemark.invalidator.outbox;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.health.HealthCheck;
import io.tidemark.Text;
import io.tidemark.invalidator.sql.Database;
import io.tidemark.invalidator.sql.DatabaseJob;
import java.time.Duration;
import java.time.OffsetDateTime;
import org.jdbi.v3.core.Handle;

/** Watches the age of the oldest row, in any namespace: one that nobody relays must show too. */
public final class OldestRow extends DatabaseJob implements Gauge<Double> {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /**
   * {@code createdAt} is on our clock, so that the age goes on rising if the database goes silent.
   */
  private record Sighting(String namespace, long createdAt) {}

  private static final Sighting NONE = new Sighting("", 0);

  private final Duration maxAge;
  private volatile Sighting oldest = NONE;

  public OldestRow(Database database, OutboxSettings settings) {
    super(database);
    this.maxAge = settings.maxAge();
  }

  @Override
  protected void step(Handle sql) throws InterruptedException {
    oldest =
        sql.select(
                "SELECT namespace, created_at, current_timestamp FROM tidemark.outbox ORDER BY id LIMIT 1")
            .map(
                (row, context) -> {
                  Duration age =
                      Duration.between(
                          row.getObject(2, OffsetDateTime.class),
                          row.getObject(3, OffsetDateTime.class));
                  return new Sighting(row.getString(1), System.nanoTime() - age.toNanos());
                })
            .findOne()
            .orElse(NONE);
    Thread.sleep(INTERVAL.toMillis());
  }

  /** In seconds; 0 if the outbox is empty. */
  @Override
  public Double getValue() {
    return ageOf(oldest).toMillis() / 1000.0;
  }

  public HealthCheck healthCheck() {
    return new HealthCheck() {
      @Override
      protected Result check() {
        Sighting row = oldest;
        return ageOf(row).compareTo(maxAge) <= 0
            ? Result.healthy()
            : Result.unhealthy(
                "a row for namespace %s has waited %d s. Is Kafka up, and does an invalidator with this outbox serve that namespace?",
                Text.quote(row.namespace), ageOf(row).toSeconds());
      }
    };
  }

  private static Duration ageOf(Sighting row) {
    return Duration.ofNanos(row.equals(NONE) ? 0 : Math.max(0, System.nanoTime() - row.createdAt));
  }
}
