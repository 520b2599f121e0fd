package io.tidemark.invalidator;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.core.Configuration;
import io.tidemark.Namespace;
import io.tidemark.invalidator.admin.Token;
import io.tidemark.invalidator.purge.PurgeSettings;
import io.tidemark.invalidator.source.KafkaSettings;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.List;

/** The YAML file. */
public final class InvalidatorConfiguration extends Configuration {
  @JsonProperty @NotBlank private String region = "";

  @JsonProperty
  @NotNull
  @Pattern(regexp = Namespace.PATTERN, message = "must be " + Namespace.RULE)
  private String namespace = "";

  @JsonProperty @NotNull @Valid private KafkaSettings kafka = new KafkaSettings();
  @JsonProperty @NotNull @Valid private RedisSettings redis = new RedisSettings();
  @JsonProperty @NotNull @Valid private PurgeSettings purge = new PurgeSettings();
  @JsonProperty @NotNull private List<@NotNull @Valid Token> tokens = List.of();

  String region() {
    return region;
  }

  Namespace namespace() {
    return new Namespace(namespace);
  }

  KafkaSettings kafka() {
    return kafka;
  }

  RedisSettings redis() {
    return redis;
  }

  PurgeSettings purge() {
    return purge;
  }

  List<Token> tokens() {
    return tokens;
  }
}
