package io.tidemark.invalidator;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.core.Configuration;
import io.dropwizard.util.Duration;
import io.dropwizard.validation.MaxDuration;
import io.dropwizard.validation.selfvalidating.SelfValidating;
import io.dropwizard.validation.selfvalidating.SelfValidation;
import io.dropwizard.validation.selfvalidating.ViolationCollector;
import io.tidemark.Namespace;
import io.tidemark.invalidator.admin.Token;
import io.tidemark.invalidator.purge.PurgeSettings;
import io.tidemark.invalidator.source.KafkaSettings;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The YAML file. A list of one may be written as its item. */
@SelfValidating
public final class InvalidatorConfiguration extends Configuration {
  /** Each has a Kafka consumer, a Redis connection and three threads. */
  private static final int MAX_APPENDERS = 256;

  @JsonProperty @NotBlank private String region = "";

  @JsonProperty
  @MaxDuration(value = 5, unit = MINUTES)
  private @Nullable Duration sourceLag;

  @JsonProperty @NotEmpty
  private List<
          @NotNull @Pattern(regexp = Namespace.PATTERN, message = "must be " + Namespace.RULE)
          String>
      namespaces = List.of();

  @JsonProperty @NotEmpty private List<@NotNull @Valid KafkaSettings> kafka = List.of();
  @JsonProperty @NotEmpty private List<@NotNull @Valid RedisSettings> redis = List.of();
  @JsonProperty @NotNull @Valid private PurgeSettings purge = new PurgeSettings();
  @JsonProperty @NotNull private List<@NotNull @Valid Token> tokens = List.of();

  @JsonIgnore
  @SelfValidation
  public void validate(ViolationCollector violations) {
    if (sourceLag == null) {
      violations.addViolation(
          "sourceLag",
          "is required: 0s if loaders read the primary database, or else the most that a replica can be behind");
    }
    if (Stream.of(namespaces, kafka, redis)
        .anyMatch(
            list -> list == null || list.isEmpty() || list.stream().anyMatch(Objects::isNull))) {
      return; // The annotations report it.
    }
    if (repeats(namespaces)) {
      violations.addViolation("namespaces", "names one twice");
    }
    if (repeats(kafka.stream().map(KafkaSettings::name).toList())) {
      violations.addViolation("kafka", "needs a different name for each cluster");
    }
    if (repeats(redis.stream().map(RedisSettings::name).toList())) {
      violations.addViolation("redis", "needs a different name for each deployment");
    }
    List<String> held =
        redis.stream().flatMap(one -> one.namespacesAmong(namespaces).stream()).toList();
    if (!namespaces.containsAll(held)) {
      violations.addViolation("redis", "holds a namespace that is not among the namespaces");
    }
    if (!held.containsAll(namespaces)) {
      violations.addViolation("namespaces", "names one that no redis holds");
    }
    if (held.size() * kafka.size() > MAX_APPENDERS) {
      violations.addViolation(
          "namespaces times Redis deployments times Kafka clusters must be at most "
              + MAX_APPENDERS
              + "; divide the namespaces among invalidators");
    }
  }

  private static boolean repeats(List<String> names) {
    return names.stream().distinct().count() < names.size();
  }

  String region() {
    return region;
  }

  java.time.Duration sourceLag() {
    return requireNonNull(sourceLag).toJavaDuration();
  }

  List<Namespace> namespaces() {
    return namespaces.stream().map(Namespace::new).toList();
  }

  List<Namespace> namespacesOf(RedisSettings deployment) {
    return deployment.namespacesAmong(namespaces).stream().distinct().map(Namespace::new).toList();
  }

  List<KafkaSettings> kafka() {
    return kafka;
  }

  List<RedisSettings> redis() {
    return redis;
  }

  PurgeSettings purge() {
    return purge;
  }

  List<Token> tokens() {
    return tokens;
  }
}
