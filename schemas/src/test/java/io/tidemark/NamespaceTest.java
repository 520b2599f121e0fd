package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamespaceTest {
  @Test
  void namesItsTopic() {
    assertThat(new Namespace("Shop.eu_1-a").topic()).isEqualTo("tidemark.Shop.eu_1-a");
  }

  @Test
  void theLongestFitsKafkasLimitForATopicName() {
    assertThat(new Namespace("x".repeat(200)).topic()).hasSizeLessThanOrEqualTo(249);
    assertThatIllegalArgumentException().isThrownBy(() -> new Namespace("x".repeat(201)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a b", "{a}", "a*", "a:b", "a~b", "é", "shop\n"})
  void refusesWhatKafkaRedisOrAReceiptWouldMisread(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Namespace(name))
        .withMessageEndingWith("but is " + Text.quote(name));
  }
}
