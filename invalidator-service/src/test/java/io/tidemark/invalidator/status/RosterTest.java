package io.tidemark.invalidator.status;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.protocol.InstanceReport;
import io.tidemark.protocol.InstanceReport.HotKey;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RosterTest {
  private final Roster roster = new Roster();

  @Test
  void worstInstancesComeFirstAndSilentOnesAreForgottenInTheEnd() {
    hear("dead", 100, false, 0);
    hear("well", 100, false, 10);
    hear("slow", 6000, false, 10);
    hear("blind", 16_000, true, 10);
    hear("closed", 100, false, 10);
    roster.hear(new InstanceReport("closed", "closed", 0, false, true, List.of(), List.of()), 0);

    assertThat(roster.instances(SECONDS.toNanos(11)).worst())
        .extracting(instance -> instance.name() + " " + instance.state())
        .containsExactly("blind blind", "dead silent", "slow behind", "well current");
    assertThat(roster.hotKeys(SECONDS.toNanos(11)))
        .containsExactly(new HotKey("products", "42", 300));
    assertThat(roster.instances(SECONDS.toNanos(400)).worst()).isEmpty();
  }

  @Test
  void listIsBoundedAndCountsAreNot() {
    IntStream.range(0, 1000).forEach(number -> hear("pod-" + number, 0, false, 0));
    assertThat(roster.instances(0).worst()).hasSize(20);
    assertThat(roster.instances(0).counts()).containsEntry("current", 1000L);
  }

  private void hear(String name, long staleness, boolean blind, int second) {
    roster.hear(
        new InstanceReport(
            name,
            name,
            staleness,
            blind,
            false,
            List.of(new HotKey("products", "42", 100)),
            List.of()),
        SECONDS.toNanos(second));
  }
}
