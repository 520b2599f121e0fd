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
      namespaces: shop
      sourceLag: 0s
      kafka: {bootstrap: "kafka:9092"}
      redis: {uri: "redis://app:hunter2@cache"}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          region: eu      | ''                                         | region must not be blank
          shop            | my shop                                    | namespaces[0].<list element> must be 1 to 200
          kafka:9092      | kafka                                      | kafka[0].bootstrap must be host:port
          9092"           | 9092", properties: {isolation.level: x}    | must leave out
          redis://        | http://                                    | redis[0].uri is not a Redis address
          cache"          | cache", buckets: 0                         | redis[0].buckets must be greater
          cache"          | cache", caFile: missing.pem                | must be readable
          sourceLag: 0s   | ''                                         | sourceLag is required: 0s if loaders
          sourceLag: 0s   | sourceLag: 2                               | sourceLag has the wrong form
          sourceLag: 0s   | sourceLag: 6m                              | sourceLag must be less
          shop            | shop, shop                                 | names one twice
          cache"          | cache", namespaces: shp                    | holds "shp", which is not among
          cache"          | cache", namespaces: []                     | must name one
          {bootstrap: "kafka:9092"} | [{name: a, bootstrap: "a:1"}, {name: b, bootstrap: "a:1"}] | one bootstrap under two names
          region: eu      | outbox: {url: "postgres://app:hunter2@db/x"}     | url must be jdbc:postgresql
          region: eu      | ledger: {url: "jdbc:postgresql://app:hunter2@db/x"} | url must be jdbc:postgresql
          region: eu      | outbox: {url: "jdbc:h2:mem:", kafka: far}  | the name of one of the clusters
          region: eu      | cdc: {topic: t, tags: "a:{id}"}            | "a:{id}" cannot always be filled
          region: eu      | tokens: {name: a, secret: hunter2}         | at least 16 ASCII
          region: eu      | tokens: {name: a}                          | at least 16 ASCII
          region: eu      | tokens: {name: a, secret: hunter2hunter2hunter2, role: admin} | must be operator or read-only
          region: eu      | tokens: [{name: a, secret: hunter2hunter2hunter2}, {name: b, secret: hunter2hunter2hunter2}] | a secret of their own
          region: eu      | cdc: {topic: t, tags: "a:{id"}             | has a brace that encloses no column
          region: eu      | cdc: {topic: t, keys: {cache: c, key: "{id:float}"}} | "float" is not one of text
          region: eu      | cdc: {topic: t, keys: {cache: c}}          | needs a cache and a key
          region: eu      | ledger: {url: "jdbc:h2:x;PASSWORD=hunter2"} | settings of their own
          region: eu      | cdc: {topic: tidemark.shop, tags: a}       | not one that it publishes to
          region: eu      | cdc: {topic: t, tags: a, otherwise: {caches: "a, b"}} | write a list
          region: eu      | cdc: {topic: t}                            | it needs from 1 to 50
          region: eu      | cdc: [{topic: t, tags: a}, {topic: t, tags: b}] | maps a topic twice
          {bootstrap: "kafka:9092"} | [{bootstrap: "a:1"}, {bootstrap: "b:1"}] | a different name for each cluster
          {bootstrap: "kafka:9092"} | []                               | kafka must not be empty
          region: eu      | regoin: eu                                 | regoin
          namespaces: shop | region: us                                 | at line 2 is repeated; it is also at line 1
          hunter2@        | hunter2\\x@                                | Malformed YAML
          region: eu      | tokens: [hunter2]                          | tokens.0 has the wrong form
          @cache          | @${UNSET_IN_THIS_TEST}                     | UNSET_IN_THIS_TEST
          cache"          | cache", caFile: pom.xml                    | must be readable PEM
          9092"           | 9092", properties: {security.protocol: x}  | a value that Kafka refuses for security.protocol
          9092"           | 9092", properties: {sasl.jaas.config: M required p="a"hunter2";} | cannot be parsed
          9092"           | 9092", properties: {linger.ms: 3.7}        | Kafka refuses for linger.ms
          9092"           | 9092", properties: {isolation: {level: x}} | must leave out
          9092"           | 9092", properties: {a.b: hunter2, a: {b: x}} | has "a.b" twice
          cache"          | cache", buckets: 3.7                       | redis.0.buckets has the wrong form: write a whole number
          cache"          | cache", buckets: 4294967297                | redis.0.buckets has the wrong form
          cache"          | cache", maxLogSize: 64 lots                | maxLogSize has the wrong form: write a size
          sourceLag: 0s   | sourceLag: 1,5s                            | sourceLag has the wrong form: write a time
          sourceLag: 0s   | sourceLag: 1m30                            | sourceLag has the wrong form
          sourceLag: 0s   | sourceLag: 1M                              | sourceLag has the wrong form
          sourceLag: 0s   | sourceLag: PT-2S                           | sourceLag has the wrong form
          sourceLag: 0s   | sourceLag: 1 500ms                         | sourceLag has the wrong form
          region: eu      | ledger: {enabled: }                        | ledger.enabled has the wrong form: write true or false
          region: eu      | canary: {enabled: 2}                       | canary.enabled has the wrong form
          region: eu      | server: {adminConnectors: {type: http, port: 80.5}} | port has the wrong form
          region: eu      | server: {adminConnectors: {type: htp}}     | server.adminConnectors.0 needs a type
          region: eu      | logging: {level: WARNING}                  | logging.level" must be OFF, ERROR
          region: eu      | logging: {loggers: {io.tidemark: verbose}} | io.tidemark" must be OFF, ERROR
          region: eu      | ledger: {password: !hunter2 }              | ledger.password" at line 1 starts with !
          region: eu      | ledger: {password: &hunter2 }              | ledger.password" at line 1 starts with &
          region: eu      | ledger: {password: *hunter2 }              | line 1, column 20: an alias has no anchor
          region: eu      | ledger: {password: "${PASSWORD:hunter2}"}  | A default is written ${NAME:-default}
          region: eu      | ledger: {password: a, password: hunter2}   | ledger.password" at line 1 is repeated
          region: eu      | ledger: &self {<<: *self}                  | an alias that contains itself
          region: eu      | ledger: {<<: hunter2}                      | must be a section
          region: eu      | cdc: {topic: t, caches: "a,b"}             | cdc.caches has a comma
          region: eu      | cdc: {topic: t, tags: "a:{x}, b:{y}"}      | cdc.tags has a comma
          region: eu      | cdc: {topic: t, tags: ""}                  | a tag is empty
          region: eu      | cdc: {topic: t, tags: "a\\n"}               | ends in a line break
          region: eu      | cdc: {topic: t, keys: {cache: c, key: {id}}} | needs quotes
          """)
  void mistakeIsNamedAndNoPasswordIsShown(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(VALID.replace(right, wrong)))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void fileThatIsNoMapOfSettingsSaysSo() {
    assertThatThrownBy(() -> read("region:\u00a0eu")).hasMessageContaining("an ordinary space");
  }

  @Test
  void spaceThatYamlDoesNotTakeIsNamed() {
    assertThatThrownBy(() -> read(VALID.replace(": eu", ":\u00a0eu")))
        .hasMessageContaining("a no-break space");
    assertThatThrownBy(() -> read(VALID + "purge:\n\tdelay: 1s"))
        .hasMessageContaining("line 7, column 1: YAML takes spaces here, not tabs");
  }

  @Test
  void variablesStayTextAndCommentsAreLeftAlone() throws Exception {
    String yaml = VALID.replace("shop", "${UNSET_IN_THIS_TEST:-2024.10} # was ${OLD}");

    assertThat(read(yaml).namespaces().get(0).name()).isEqualTo("2024.10");
  }

  @Test
  void namespacesAreAListOrTextWithCommas() throws Exception {
    assertThat(read(VALID.replace("shop", "${UNSET_IN_THIS_TEST:-shop, search}")).namespaces())
        .hasSize(2)
        .isEqualTo(read(VALID.replace("shop", "[shop, search]")).namespaces());
  }

  @Test
  void connectorsListenOnLoopbackUnlessToldOtherwise() throws Exception {
    String yaml =
        "server: {adminConnectors: [{type: http, port: 1}, {type: http, port: 2, bindHost: '::'}]}";
    var server = (DefaultServerFactory) read(VALID + yaml).getServerFactory();
    Connectors.applyDefaults(server);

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
