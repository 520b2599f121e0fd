package io.tidemark.invalidator.source;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.validation.ValidationMethod;
import io.tidemark.Namespace;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** One cluster in the {@code kafka} section of the configuration. */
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
      message = "must be host:port, or several separated by commas")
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

  @JsonIgnore
  @ValidationMethod(
      message =
          "kafka.properties has a value that Kafka refuses, such as an unknown security.protocol")
  public boolean isAcceptedByKafka() {
    return passes(
        () ->
            ConsumerConfig.configDef()
                .parse(
                    clientConfig(
                        Map.of(
                            ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG,
                                ByteArrayDeserializer.class,
                            ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
                                ByteArrayDeserializer.class))));
  }

  @JsonIgnore
  @ValidationMethod(
      message =
          "kafka.properties has a sasl.jaas.config that cannot be parsed; escape any quote in the password")
  public boolean isJaasReadable() {
    return passes(
        () -> {
          String jaas = properties.get(SaslConfigs.SASL_JAAS_CONFIG);
          if (jaas != null) {
            JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(jaas)));
          }
        });
  }

  /** Kafka's own messages can quote a password, and would reach the log and the health check. */
  private static boolean passes(Runnable check) {
    try {
      check.run();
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
