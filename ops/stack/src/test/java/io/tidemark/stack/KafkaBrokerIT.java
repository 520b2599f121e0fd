package io.tidemark.stack;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaBrokerIT {
  @Test
  void brokerKeepsItsTopicsAndItsUsersAcrossAKill(@TempDir Path dir) throws Exception {
    try (KafkaBroker broker = KafkaBroker.start(dir, Map.of(), Map.of("shop", "secret"))) {
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()))) {
        admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1))).all().get(60, SECONDS);
      }
      long killed = broker.pid();
      broker.kill();
      assertThat(ProcessHandle.of(killed)).isEmpty();

      broker.restart();
      assertThat(topics(broker, "secret")).containsExactly("kept");
      assertThatThrownBy(() -> topics(broker, "wrong"))
          .hasCauseInstanceOf(SaslAuthenticationException.class);
    }
  }

  private static Set<String> topics(KafkaBroker broker, String password) throws Exception {
    String login =
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=shop password=%s;"
            .formatted(password);
    try (Admin admin =
        Admin.create(
            Map.of(
                "bootstrap.servers",
                broker.saslBootstrap(),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                login))) {
      return admin.listTopics().names().get(60, SECONDS);
    }
  }
}
