package io.tidemark.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackArgumentsTest {
  private static final Path DEFAULT = Path.of("/default");

  @Test
  void valuesFollowASpaceOrAnEqualsSign() {
    assertThat(StackArguments.parse(DEFAULT, "--dir", "/a b=c", "--redis=Cluster"))
        .isEqualTo(new StackArguments(Path.of("/a b=c"), Topology.CLUSTER));
  }

  @ParameterizedTest
  @CsvSource({
    "--redis ring, unknown Redis topology: ring",
    "--dir, --dir needs a value",
    "--dir --redis cluster, --dir needs a value",
    "cluster, unknown argument: cluster"
  })
  void mistakesAreNamed(String line, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StackArguments.parse(DEFAULT, line.split(" ")))
        .withMessage(message);
  }
}
