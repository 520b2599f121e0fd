package io.tidemark.invalidator.admin;

import com.codahale.metrics.health.HealthCheck;
import io.lettuce.core.RedisException;
import io.tidemark.invalidator.status.LogStatus;
import io.tidemark.protocol.Head;
import io.tidemark.redis.LogReader;
import io.tidemark.redis.Replies;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** Whether the region's log is current and its buckets exist, whichever replica saw to that. */
public final class RegionHealth extends HealthCheck {

  private final LogReader log;

  public RegionHealth(LogReader log) {
    this.log = log;
  }

  @Override
  protected Result check() {
    Head head;
    try {
      head = log.head();
    } catch (RedisException e) {
      return Result.unhealthy(Replies.describe(e));
    }
    if (head == null || head.vouched() == 0 || head.purged() == 0) {
      return Result.unhealthy("the log is not open yet");
    }
    Duration age = Duration.of(head.time() - head.vouched(), ChronoUnit.MICROS);
    Duration purgeLag = Duration.of(head.time() - head.purged(), ChronoUnit.MICROS);
    String message =
        "vouched for %d ms ago, purged up to %d ms ago"
            .formatted(age.toMillis(), purgeLag.toMillis());
    return age.compareTo(LogStatus.MAX_AGE) <= 0
        ? Result.healthy(message)
        : Result.unhealthy(message);
  }
}
