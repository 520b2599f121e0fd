package io.tidemark.client.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class NewestTableTest {
  private static final long NOW = 1_800_000_000_000_000L;
  private static final long ROW_BITS = 0xFFFFL << 20;

  private final NewestTable table = new NewestTable();
  private final SplittableRandom random = new SplittableRandom(1);

  /** Crowded into one row, and out of order, as a replay brings them. */
  @Test
  void neverDeniesThatATargetWasNamed() {
    long[] targets = random.longs(200).map(hash -> hash & ~ROW_BITS).toArray();
    Map<Long, Long> truth = new HashMap<>();
    for (int step = 0; step < 5000; step++) {
      long target = targets[random.nextInt(targets.length)];
      long seq = NOW + step - random.nextInt(50);
      table.record(target, seq);
      truth.merge(target, seq, Math::max);
      truth.forEach((hash, newest) -> assertThat(table.namedAfter(hash, newest - 1)).isTrue());
    }
  }

  @Test
  void sparesNearlyAllOtherTargetsAndValuesLoadedSince() {
    long[] named = random.longs(NewestTable.COMFORTABLE_TARGETS).toArray();
    for (int i = 0; i < named.length; i++) {
      table.record(named[i], NOW + 1 + i);
    }
    assertThat(random.longs(100_000).filter(hash -> table.namedAfter(hash, NOW)).count())
        .isLessThan(300);
    assertThat(table.namedAfter(named[0], NOW + 1)).isFalse();
  }
}
