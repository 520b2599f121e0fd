package io.tidemark.invalidator.source;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.validation.ValidationMethod;
import io.dropwizard.validation.selfvalidating.SelfValidating;
import io.dropwizard.validation.selfvalidating.SelfValidation;
import io.dropwizard.validation.selfvalidating.ViolationCollector;
import io.tidemark.Namespace;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/** One cluster in the {@code kafka} section of the configuration. */
@SelfValidating
public final class KafkaSettings {
  /** The guarantees rest on how the invalidator sets these. */
  private static final Set<String> RESERVED =
      Set.of(
          "bootstrap.servers",
          "isolation.level",
          "auto.offset.reset",
          "enable.auto.commit",
          "acks",
          "group.id");

  private static final String SERVER = "\\s*(\\w+://)?[\\w.:%\\[\\]-]+:\\d{1,5}\\s*";

  /** Its checkpoint is kept under this name. */
  @JsonProperty
  @NotNull
  @Pattern(regexp = Namespace.PATTERN, message = "must be " + Namespace.RULE)
  private String name = "default";

  @JsonProperty
  @NotNull
  @Pattern(
      regexp = SERVER + "(," + SERVER + ")*",
      message = "must be host:port, or several in a list or with commas")
  private String bootstrap = "";

  @JsonProperty @NotNull private Map<String, @NotNull String> properties = Map.of();

  /** For a topic that the invalidator creates. */
  @JsonProperty
  @Min(1)
  @Max(Checkpoint.MAX_PARTITIONS)
  private int partitions = 1;

  @JsonIgnore
  @ValidationMethod(
      message =
          "kafka.properties must leave out bootstrap.servers, isolation.level, auto.offset.reset,"
              + " enable.auto.commit, acks and group.id")
  public boolean isFreeOfReservedProperties() {
    return Stream.ofNullable(properties)
        .flatMap(given -> given.keySet().stream())
        .noneMatch(RESERVED::contains);
  }

  /** Kafka's own messages can quote a password, and would reach the log and the health check. */
  @JsonIgnore
  @SelfValidation
  public void validate(ViolationCollector violations) {
    Map<String, String> given = new HashMap<>(Objects.requireNonNullElse(properties, Map.of()));
    given.values().removeIf(Objects::isNull); // The annotations report what is missing.
    Stream.of(ConsumerConfig.configDef(), ProducerConfig.configDef())
        .flatMap(definitions -> definitions.validate(given).stream())
        .filter(result -> given.containsKey(result.name()) && !result.errorMessages().isEmpty())
        .map(ConfigValue::name)
        .distinct()
        .forEach(
            property ->
                violations.addViolation(
                    "properties", "has a value that Kafka refuses for " + property));
  }

  @JsonIgnore
  @ValidationMethod(
      message =
          "kafka.properties has a sasl.jaas.config that cannot be parsed; escape any quote in the password")
  public boolean isJaasReadable() {
    String jaas = properties == null ? null : properties.get(SaslConfigs.SASL_JAAS_CONFIG);
    try {
      if (jaas != null) {
        JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(jaas)));
      }
      return true;
    } catch (RuntimeException e) {
      return false;
    }
  }

  public String name() {
    return name;
  }

  public String bootstrap() {
    return bootstrap;
  }

  int partitions() {
    return partitions;
  }

  /** A client's configuration: {@code defaults}, then the operator's properties. */
  Map<String, Object> clientConfig(Map<String, Object> defaults) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.putAll(properties);
    config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap);
    return config;
  }
}
