package io.tidemark.invalidator.source;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.validation.ValidationMethod;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;

/** The {@code kafka} section of the configuration. */
public final class KafkaSettings {
  /** The guarantees rest on how the invalidator sets these. */
  private static final Set<String> RESERVED =
      Set.of("bootstrap.servers", "isolation.level", "auto.offset.reset", "enable.auto.commit");

  private static final String SERVER = "\\s*(\\w+://)?[\\w.:%\\[\\]-]+:\\d{1,5}\\s*";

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
          "kafka.properties must leave out bootstrap.servers, isolation.level, auto.offset.reset"
              + " and enable.auto.commit")
  public boolean isFreeOfReservedProperties() {
    return Stream.ofNullable(properties)
        .flatMap(given -> given.keySet().stream())
        .noneMatch(RESERVED::contains);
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
