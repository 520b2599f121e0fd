package io.tidemark.invalidator.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.invalidator.source.Checkpoint;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class PaceTest {
  private static final Duration WORK = Duration.ofMillis(100);

  @Test
  void embeddedLedgerGivesWayOnlyToAFloodThatItCannotMatch() {
    assertThat(restWhenBehind(new Pace(true), 50_000)).isGreaterThan(WORK.multipliedBy(10));
    assertThat(restWhenBehind(new Pace(true), 5_000)).isZero();
  }

  @Test
  void ledgerOnAServerNeverRestsWhileItIsBehind() {
    assertThat(restWhenBehind(new Pace(false), 50_000)).isZero();
  }

  @Test
  void ledgerThatHasCaughtUpLetsRecordsGather() {
    Pace.Batch batch = new Pace.Batch(at(0), at(10), WORK.toNanos());

    assertThat(new Pace(true).restAfter(batch, at(20), 0)).isEqualTo(Duration.ofMillis(200));
  }

  /** The ledger records 10,000 events a second while it works. */
  private static Duration restWhenBehind(Pace pace, int arrivingPerSecond) {
    pace.restAfter(new Pace.Batch(at(0), at(1000), WORK.toNanos()), at(100_000), 0);
    return pace.restAfter(
        new Pace.Batch(at(1000), at(2000), WORK.toNanos()),
        at(100_000 + arrivingPerSecond),
        Duration.ofSeconds(1).toNanos());
  }

  private static Checkpoint at(long offset) {
    return new Checkpoint(Uuid.ONE_UUID, List.of(new Checkpoint.Position(offset, 0, 0)));
  }
}
