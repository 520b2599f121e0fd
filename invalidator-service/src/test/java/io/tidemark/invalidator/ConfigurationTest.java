package io.tidemark.invalidator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.tidemark.invalidator.admin.Connectors;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
  private static final String VALID =
      """
      region: eu
      namespace: shop
      kafka: {bootstrap: "kafka:9092"}
      redis: {uri: "redis://app:hunter2@cache"}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          region: eu      | ''                                         | region must not be blank
          shop            | my shop                                    | namespace must be 1 to 200
          kafka:9092      | kafka                                      | kafka.bootstrap must be host:port
          9092"           | 9092", properties: {isolation.level: x}    | must leave out
          redis://        | http://                                    | redis.uri is not a Redis address
          cache"          | cache", buckets: 0                         | redis.buckets must be greater
          cache"          | cache", caFile: missing.pem                | must be readable
          region: eu      | regoin: eu                                 | regoin
          namespace: shop | region: us                                 | Duplicate field
          """)
  void mistakeIsNamedAndNoPasswordIsShown(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(VALID.replace(right, wrong)))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void connectorsListenOnLoopbackUnlessToldOtherwise() throws Exception {
    String yaml =
        "server: {adminConnectors: [{type: http, port: 1}, {type: http, port: 2, bindHost: '::'}]}";
    var server = (DefaultServerFactory) read(VALID + yaml).getServerFactory();
    Connectors.bindToLoopbackByDefault(server);

    assertThat(server.getAdminConnectors())
        .map(connector -> ((HttpConnectorFactory) connector).getBindHost())
        .containsExactly("127.0.0.1", "::");
    assertThat(server.getApplicationConnectors())
        .allMatch(
            connector -> ((HttpConnectorFactory) connector).getBindHost().equals("127.0.0.1"));
  }

  private static InvalidatorConfiguration read(String yaml) throws Exception {
    InvalidatorApplication application = new InvalidatorApplication();
    Bootstrap<InvalidatorConfiguration> bootstrap = new Bootstrap<>(application);
    bootstrap.setConfigurationSourceProvider(
        path -> new ByteArrayInputStream(yaml.getBytes(UTF_8)));
    application.initialize(bootstrap);
    return bootstrap
        .getConfigurationFactoryFactory()
        .create(
            InvalidatorConfiguration.class,
            bootstrap.getValidatorFactory().getValidator(),
            bootstrap.getObjectMapper(),
            "dw")
        .build(bootstrap.getConfigurationSourceProvider(), "invalidator.yml");
  }
}
