package io.tidemark.invalidator.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.dropwizard.jackson.Jackson;
import io.dropwizard.jersey.validation.Validators;
import io.dropwizard.util.DataSize;
import io.dropwizard.util.Duration;
import io.tidemark.invalidator.InvalidatorConfiguration;
import jakarta.validation.Validator;
import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the settings come to, seen by writing the bound configuration out again. */
class ConfigurationReaderTest {
  private static final String VALID =
      """
      region: eu
      namespaces: shop
      sourceLag: 0s
      kafka: {bootstrap: "kafka:9092"}
      redis: {uri: "redis://cache"}
      """;
  private static final Map<String, String> ENVIRONMENT =
      Map.of("SET", "x", "EMPTY", "", "ODD", "a: #'${SET}", "TWO", "a, b");
  private static final ObjectMapper JSON = Jackson.newObjectMapper();
  private static final Validator VALIDATOR = Validators.newValidator();

  private final String prefix = UUID.randomUUID() + ".";

  @AfterEach
  void removeOverrides() {
    System.getProperties().keySet().removeIf(name -> name.toString().startsWith(prefix));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "012345",
        "no",
        "On",
        "TRUE",
        "1.10",
        "1e3",
        "0x1F",
        "1_000",
        "+1",
        "12:30",
        ".inf",
        "2024-01-01",
        "=",
        "$SET",
        "a${b",
        "$$"
      })
  void textIsWhatWasTyped(String text) throws Exception {
    JsonNode read =
        read(
            VALID.replace("kafka: {bootstrap: \"kafka:9092\"}\n", "")
                + """
                ledger:
                  password: %1$s
                kafka:
                  bootstrap: kafka:9092
                  properties:
                    ssl.key.password: %1$s
                """
                    .formatted(text));

    assertThat(read.at("/ledger/password").textValue()).isEqualTo(text);
    assertThat(read.at("/kafka/0/properties/ssl.key.password").textValue()).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shop         | [shop, 2024.10, no]                         | /namespaces       | ["shop","2024.10","no"]
          shop         | ["${TWO}", c]                               | /namespaces       | ["a","b","c"]
          "kafka:9092" | [a:1, b:2]                                  | /kafka/0/bootstrap | "a:1,b:2"
          cache"       | cache", buckets: 010                        | /redis/0/buckets  | 10
          cache"       | cache", buckets: 1_000                      | /redis/0/buckets  | 1000
          cache"       | cache", buckets: 0x10                       | /redis/0/buckets  | 16
          cache"       | cache", buckets: 3.0                        | /redis/0/buckets  | 3
          cache"       | cache", buckets: "${EMPTY}"                 | /redis/0/buckets  | null
          9092"        | 9092", properties: {linger.ms: 1_000}       | /kafka/0/properties | {"linger.ms":"1000"}
          9092"        | 9092", properties: {check.crcs: no}         | /kafka/0/properties | {"check.crcs":"false"}
          9092"        | 9092", properties: {client: {id: 007}}      | /kafka/0/properties | {"client.id":"007"}
          9092"        | 9092", properties: {ssl.cipher.suites: [a, b]} | /kafka/0/properties | {"ssl.cipher.suites":"a,b"}
          """)
  void settingMeansWhatItPlainlySays(String usual, String written, String setting, String json)
      throws Exception {
    assertThat(read(VALID.replace(usual, written)).at(setting)).hasToString(json);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "1.5s, 1500",
    ".25s, 250",
    "PT2S, 2000",
    "pt0.5s, 500",
    "1m30s, 90000",
    "1 min 5 sec, 65000",
    "2 seconds, 2000",
    "500MS, 500",
    "0.05h, 180000",
    "2000µs, 2"
  })
  void durationsAreReadAsPeopleWriteThem(String written, long millis) throws Exception {
    String read = read(VALID.replace("0s", written)).path("sourceLag").textValue();

    assertThat(Duration.parse(read).toMilliseconds()).isEqualTo(millis);
  }

  @ParameterizedTest
  @CsvSource({
    "64Mi, 67108864",
    "64MiB, 67108864",
    "64 mb, 64000000",
    "64M, 64000000",
    "1.5Gi, 1610612736",
    "100000, 100000"
  })
  void sizesAreReadAsPeopleWriteThem(String written, long bytes) throws Exception {
    JsonNode read = read(VALID.replace("cache\"", "cache\", maxLogSize: " + written));

    assertThat(DataSize.parse(read.at("/redis/0/maxLogSize").textValue()).toBytes())
        .isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ${ODD}                   | a: #'${SET}
          <${SET}${EMPTY}${SET}>   | <xx>
          ${EMPTY:-d}              | d
          ${SET:-product:{id}}     | x
          ${UNSET:-a:{b}/{c}}      | a:{b}/{c}
          ${UNSET:-${SET}}         | x
          ${SET:-${UNSET}}         | x
          ${UNSET:-a{b}            | a{b
          $${SET}                  | ${SET}
          """)
  void variablesAreReplacedAsInAShell(String written, String text) throws Exception {
    JsonNode read = read(VALID + "ledger: {password: '%s'}".formatted(written));

    assertThat(read.at("/ledger/password").textValue()).isEqualTo(text);
  }

  @Test
  void aliasesAndMergeKeysStandForTheirValues() throws Exception {
    String yaml =
        """
        cdc:
          - &product {topic: a, tags: &tags ["p:{id}", "{a},{b}"], fullRows: yes, otherwise: {caches: &wide c}}
          - &other {topic: b, tags: *tags, repeatAfter: 2s, otherwise: {caches: [*wide, d]}}
          - {topic: c, <<: [*product, *other], caches: e}
        """;
    String spelledOut =
        """
        cdc:
          - {topic: a, tags: ["p:{id}", "{a},{b}"], fullRows: true, otherwise: {caches: c}}
          - {topic: b, tags: ["p:{id}", "{a},{b}"], repeatAfter: 2s, otherwise: {caches: [c, d]}}
          - {topic: c, tags: ["p:{id}", "{a},{b}"], fullRows: true, repeatAfter: 2s, otherwise: {caches: c}, caches: e}
        """;

    assertThat(read(VALID + yaml)).isEqualTo(read(VALID + spelledOut));
  }

  @Test
  void commaInsideATemplateIsNoList() throws Exception {
    String tag = "{a},{b:numeric(10,2)}";
    String yaml = "cdc: {topic: t, tags: '%s', otherwise: {caches: c}}".formatted(tag);

    assertThat(read(VALID + yaml).at("/cdc/0/tags/0").textValue()).isEqualTo(tag);
  }

  @Test
  void aliasesCannotExpandWithoutLimit() {
    StringBuilder yaml = new StringBuilder("a0: &a0 x\n");
    for (int i = 1; i < 40; i++) {
      yaml.append("a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1));
    }

    assertThatThrownBy(() -> read(yaml.toString())).hasMessageContaining("more than 100000 values");
  }

  @Test
  void secondDocumentIsRefusedByItsLineUnlessItIsEmpty() throws Exception {
    assertThatThrownBy(() -> read(VALID + "---\n# Changes\ncdc: []"))
        .hasMessageContaining("The --- at line 6 starts a second YAML document");
    assertThat(read("---\n" + VALID + "---\n# The end\n")).isEqualTo(read(VALID));
  }

  @Test
  void fileSavedOnWindowsIsTheSameFile() throws Exception {
    String windows = VALID.replace("\n", "\r\n");

    assertThat(read("\uFEFF" + windows)).isEqualTo(read(VALID));
    assertThat(read(windows.getBytes(UTF_16))).isEqualTo(read(VALID));
    assertThatThrownBy(() -> read((VALID + "ledger: {password: é}").getBytes(ISO_8859_1)))
        .hasMessageContaining("is not UTF-8");
  }

  @Test
  void loggersKeepTheirLevelsAndSwitches() throws Exception {
    JsonNode read = read(VALID + "logging: {loggers: {a: OFF, b: {level: off, additive: no}}}");

    assertThat(read.at("/logging/loggers"))
        .hasToString("{\"a\":\"OFF\",\"b\":{\"level\":\"off\",\"additive\":false}}");
  }

  @Test
  void overridesAreReadLikeTheFileAndChangeOnlyWhatTheyName() throws Exception {
    System.setProperty(prefix + "namespaces", "shop, 010");
    System.setProperty(prefix + "sourceLag", "1.5s");
    System.setProperty(prefix + "kafka[0].properties.security.protocol", "SSL");
    System.setProperty(prefix + "kafka.properties.client\\.id", "007");
    System.setProperty(prefix + "outbox.user", "other");

    JsonNode read = read(VALID + "ledger: &db {url: 'jdbc:h2:mem:', user: app}\noutbox: [*db]");

    assertThat(read.path("namespaces")).hasToString("[\"shop\",\"010\"]");
    assertThat(read.path("sourceLag").textValue()).isEqualTo("1500 milliseconds");
    assertThat(read.at("/kafka/0/properties/security.protocol").textValue()).isEqualTo("SSL");
    assertThat(read.at("/kafka/0/properties/client.id").textValue()).isEqualTo("007");
    assertThat(read.at("/outbox/0/user").textValue()).isEqualTo("other");
    assertThat(read.at("/ledger/user").textValue()).isEqualTo("app");
  }

  @ParameterizedTest
  @CsvSource({
    "redis[1].buckets, Unable to override redis[1].buckets",
    "redis.buckets, redis.0.buckets has the wrong form",
    "redis.bukets, bukets"
  })
  void badOverrideIsRefusedByName(String setting, String message) {
    System.setProperty(prefix + setting, "3.7");

    assertThatThrownBy(() -> read(VALID))
        .hasMessageContaining("invalidator.yml has an error")
        .hasMessageContaining(message);
  }

  private JsonNode read(String yaml) throws Exception {
    return read(yaml.getBytes(UTF_8));
  }

  private JsonNode read(byte[] file) throws Exception {
    return JSON.valueToTree(
        new ConfigurationReader<>(
                InvalidatorConfiguration.class, VALIDATOR, JSON, prefix, ENVIRONMENT::get)
            .build(path -> new ByteArrayInputStream(file), "invalidator.yml"));
  }
}
