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
import io.tidemark.Text;
import io.tidemark.invalidator.admin.Token;
import io.tidemark.invalidator.cdc.CdcSettings;
import io.tidemark.invalidator.ledger.LedgerSettings;
import io.tidemark.invalidator.outbox.OutboxSettings;
import io.tidemark.invalidator.purge.PurgeSettings;
import io.tidemark.invalidator.source.KafkaSettings;
import io.tidemark.invalidator.status.CanarySettings;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The YAML file. A list of one may be written as its item. */
@SelfValidating
public final class InvalidatorConfiguration extends Configuration {
  /** Each has a Kafka consumer, a Redis connection and a thread. */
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
  @JsonProperty @NotNull @Valid private LedgerSettings ledger = new LedgerSettings();

  @JsonProperty @NotNull @Valid private CanarySettings canary = new CanarySettings();

  @JsonProperty
  @NotNull
  @Size(max = 16)
  private List<@NotNull @Valid OutboxSettings> outbox = List.of();

  @JsonProperty
  @NotNull
  @Size(max = 256)
  private List<@NotNull @Valid CdcSettings> cdc = List.of();

  @JsonProperty @NotNull private List<@NotNull @Valid Token> tokens = List.of();

  @JsonIgnore
  @SelfValidation
  public void validate(ViolationCollector violations) {
    if (sourceLag == null) {
      violations.addViolation(
          "sourceLag",
          "is required: 0s if loaders read the primary database, or else the most that a replica can be behind");
    }
    // The annotations report what is missing.
    if (Stream.of(namespaces, kafka, redis, outbox, cdc, tokens)
        .allMatch(list -> list != null && list.stream().allMatch(Objects::nonNull))) {
      validateLogs(violations);
      validateRelays(violations);
      if (repeats(tokens.stream().map(Token::name).toList())
          || repeats(tokens.stream().map(Token::secret).toList())) {
        violations.addViolation("tokens", "each need a name and a secret of their own");
      }
    }
  }

  private void validateRelays(ViolationCollector violations) {
    List<String> clusters = kafka.stream().map(KafkaSettings::name).toList();
    if (repeats(outbox.stream().map(OutboxSettings::name).toList())) {
      violations.addViolation("outbox", "needs a different name for each database");
    }
    if (!outbox.stream().allMatch(one -> picksOne(one.kafka(), clusters))) {
      violations.addViolation("outbox", "needs kafka to be the name of one of the clusters");
    }
    if (!cdc.stream().allMatch(one -> picksOne(one.kafka(), clusters))) {
      violations.addViolation("cdc", "needs kafka to be the name of one of the clusters");
    }
    if (!cdc.stream().allMatch(one -> picksOne(one.namespace(), namespaces))) {
      violations.addViolation("cdc", "needs namespace to be one of the namespaces");
    }
    if (cdc.stream()
        .anyMatch(
            one ->
                namespaces.stream().anyMatch(name -> ("tidemark." + name).equals(one.topic())))) {
      violations.addViolation(
          "cdc", "must map Debezium's topics, and not one that it publishes to");
    }
    // They would share a consumer group, and each see only some of the changes.
    if (repeats(
        cdc.stream()
            .map(
                one ->
                    (clusters.size() > 1 ? one.kafka() : "")
                        + "/"
                        + (namespaces.size() > 1 ? one.namespace() : "")
                        + "/"
                        + one.topic())
            .toList())) {
      violations.addViolation("cdc", "maps a topic twice; put all its targets in one mapping");
    }
  }

  private static boolean picksOne(@Nullable String name, List<String> among) {
    return name == null ? among.size() <= 1 : among.contains(name);
  }

  private void validateLogs(ViolationCollector violations) {
    if (repeats(namespaces)) {
      violations.addViolation("namespaces", "names one twice");
    }
    if (repeats(kafka.stream().map(KafkaSettings::name).toList())) {
      violations.addViolation("kafka", "needs a different name for each cluster");
    }
    if (repeats(redis.stream().map(RedisSettings::name).toList())) {
      violations.addViolation("redis", "needs a different name for each deployment");
    }
    if (repeats(kafka.stream().map(KafkaSettings::bootstrap).toList())) {
      violations.addViolation("kafka", "has one bootstrap under two names");
    }
    if (repeats(redis.stream().map(RedisSettings::uri).toList())) {
      violations.addViolation("redis", "has one uri under two names");
    }
    List<String> held =
        redis.stream().flatMap(one -> one.namespacesAmong(namespaces).stream()).toList();
    for (String name : held) {
      if (!namespaces.contains(name)) {
        violations.addViolation(
            "redis",
            "holds {name}, which is not among the namespaces",
            Map.of("name", Text.quote(String.valueOf(name))));
      }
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
    return region.strip();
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

  CanarySettings canary() {
    return canary;
  }

  LedgerSettings ledger() {
    return ledger;
  }

  List<OutboxSettings> outbox() {
    return outbox;
  }

  List<CdcSettings> cdc() {
    return cdc;
  }

  Namespace namespaceOf(CdcSettings mapping) {
    return new Namespace(Objects.toString(mapping.namespace(), namespaces.get(0)));
  }

  List<Token> tokens() {
    return tokens;
  }
}
