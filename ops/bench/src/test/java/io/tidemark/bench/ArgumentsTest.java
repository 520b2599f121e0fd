package io.tidemark.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.tidemark.bench.scenario.Effort;
import io.tidemark.bench.scenario.L1Hit;
import io.tidemark.bench.scenario.Scenario;
import io.tidemark.bench.scenario.Stampede;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArgumentsTest {
  private static final List<Scenario> KNOWN = List.of(L1Hit.quiet(Effort.FULL), new Stampede());

  @Test
  void runsEveryScenarioUnlessSomeAreNamed() {
    assertThat(parse().scenariosOr(KNOWN)).isEqualTo(KNOWN);
    assertThat(parse("stampede").scenariosOr(KNOWN)).containsExactly(KNOWN.get(1));
  }

  @Test
  void anUnknownScenarioIsRefusedWithTheKnownOnes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("l1"))
        .withMessageContaining("[l1-hit, stampede]");
  }

  @Test
  void theJsonFileNeedsAFolderThatExists(@TempDir Path dir) {
    assertThat(parse("--json", dir + "/out.json").json()).isEqualTo(dir.resolve("out.json"));
    assertThatIllegalArgumentException().isThrownBy(() -> parse("--json"));
    assertThatIllegalArgumentException().isThrownBy(() -> parse("--json", dir.toString()));
    assertThatIllegalArgumentException().isThrownBy(() -> parse("--json", dir + "/no/out.json"));
  }

  @Test
  void anOptionForANumberRefusesAnythingElse() {
    assertThat(parse("--seed", "-7").numbers()).containsEntry("--seed", -7L);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("--seed", "x"))
        .withMessageContaining("--seed needs a whole number");
  }

  private static Arguments<Scenario> parse(String... words) {
    return Arguments.parse(List.of(words), KNOWN, Scenario::name, "--seed");
  }
}
