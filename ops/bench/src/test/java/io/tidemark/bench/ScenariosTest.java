package io.tidemark.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.bench.scenario.Effort;
import io.tidemark.bench.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScenariosTest {
  @Test
  void figuresThatComeFromTheSameWorkRunItOnce() {
    assertThat(
            Scenarios.named(
                List.of("tag-purged", "tag-unreadable", "propagation-p99"), Effort.FULL))
        .extracting(Scenario::name)
        .containsExactly("tag-unreadable", "propagation-p50");
  }
}
