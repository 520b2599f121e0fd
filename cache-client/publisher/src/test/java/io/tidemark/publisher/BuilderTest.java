package io.tidemark.publisher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.MockProducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuilderTest {
  private final InvalidationPublisher.Builder builder = InvalidationPublisher.builder();

  @AfterEach
  void nothingIsLeftRunning() {
    Outcomes.assertNoThreadIsLeft();
  }

  @ParameterizedTest
  @CsvSource({
    "acks, 0",
    "acks, 1",
    "enable.idempotence, false",
    "transactional.id, writer",
    "value.serializer, org.apache.kafka.common.serialization.StringSerializer"
  })
  void aPropertyThatCouldLoseEventsIsRefusedByName(String name, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.properties(Map.of(name, value)))
        .withMessageStartingWith("Kafka property %s cannot be \"%s\"", name, value);
  }

  @Test
  void theSafeValuesMayBeRestated() {
    assertThat(builder.property("acks", -1).property("acks", " ALL ")).isSameAs(builder);
    assertThat(builder.property("enable.idempotence", true)).isSameAs(builder);
  }

  @Test
  void defaultsGiveWayToTheUsersProperties() {
    Duration timeout = Duration.ofSeconds(30);

    assertThat(ProducerSettings.of(Map.of(), timeout))
        .containsAllEntriesOf(Map.of("acks", "all", "enable.idempotence", true, "linger.ms", 0));
    assertThat(ProducerSettings.of(Map.of("linger.ms", "5"), timeout))
        .containsEntry("linger.ms", "5");
  }

  @Test
  void aMissingSettingIsNamed() {
    assertThatIllegalStateException().isThrownBy(builder::build).withMessageContaining("namespace");
    assertThatIllegalStateException()
        .isThrownBy(builder.namespace("shop").kafka(" ")::build)
        .withMessageContaining("set kafka");
  }

  @Test
  void propertiesAreNotIgnoredBesideAProducerNorTheirSecretsShown() {
    builder.namespace("shop").producer(new MockProducer<>()).property("ssl.key.password", "hush");

    assertThatIllegalStateException()
        .isThrownBy(builder::build)
        .withMessageContaining("ssl.key.password")
        .withMessageNotContaining("hush");
  }

  @Test
  void nonsenseIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.timeout(Duration.ZERO))
        .withMessageStartingWith("timeout");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.maxBacklog(10, 1_000))
        .withMessageStartingWith("maxBacklog");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.source("x".repeat(257)))
        .withMessageStartingWith("source");
  }
}
