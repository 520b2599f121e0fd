package io.tidemark.chaos.plant;

import static io.tidemark.chaos.plant.Plant.Part.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.tidemark.chaos.scenario.Scenario;
import io.tidemark.chaos.scenario.Scenarios;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class PlantTest {
  @TempDir Path folder;

  @ParameterizedTest
  @FieldSource("io.tidemark.chaos.plant.Plants#ALL")
  void everyPlantFitsTheSource(Plant plant) {
    plant.writeTo(folder);
    assertThat(folder.resolve("io/tidemark"))
        .isDirectoryRecursivelyContaining("glob:**.{class,lua}");
  }

  @Test
  void everyPlantHasAScenarioUnderItsOwnName() {
    assertThat(Scenarios.PLANTED)
        .extracting(Scenario::name)
        .hasSameSizeAs(Plants.ALL)
        .doesNotHaveDuplicates();
  }

  @Test
  void textThatIsGoneIsRefused() {
    assertRefused("no such text", "", "needs `no such text` once");
  }

  @Test
  void textThatOccursTwiceIsRefused() {
    assertRefused("return ", "return ", "needs `return ` once");
  }

  @Test
  void aReplacementThatDoesNotCompileIsRefused() {
    assertRefused("public interface TaggedCache", "nonsense", "does not compile");
  }

  private void assertRefused(String text, String replacement, String reason) {
    Plant plant = new Plant("misfit", "calm", CLIENT, text, replacement);
    assertThatIllegalStateException()
        .isThrownBy(() -> plant.writeTo(folder))
        .withMessageContainingAll("misfit", reason);
  }
}
