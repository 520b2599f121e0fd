package io.tidemark.invalidator.cdc;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.dropwizard.util.Duration;
import io.dropwizard.validation.MaxDuration;
import io.dropwizard.validation.selfvalidating.SelfValidating;
import io.dropwizard.validation.selfvalidating.SelfValidation;
import io.dropwizard.validation.selfvalidating.ViolationCollector;
import io.tidemark.Target;
import io.tidemark.Text;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One table's topic in the {@code cdc} section of the configuration. */
@SelfValidating
public final class CdcSettings {
  /** With the limits on a target's size, this keeps a change's event within Kafka's. */
  private static final int MAX_TARGETS = 50;

  record KeyTemplate(String cache, String key) {}

  /** Targets with no columns in them. */
  static final class Wider {
    @JsonProperty private List<String> tags = List.of();
    @JsonProperty private List<String> caches = List.of();
  }

  @JsonProperty
  @NotNull
  @Pattern(regexp = "[\\w.-]{1,249}", message = "must be a Kafka topic's name")
  private String topic = "";

  /** Needed if there are several. */
  @JsonProperty private @Nullable String namespace;

  @JsonProperty private @Nullable String kafka;
  @JsonProperty private List<String> tags = List.of();
  @JsonProperty private List<KeyTemplate> keys = List.of();
  @JsonProperty private List<String> caches = List.of();
  @JsonProperty private Wider otherwise = new Wider();
  @JsonProperty private boolean fullRows;

  @JsonProperty
  @NotNull
  @MaxDuration(20)
  private Duration repeatAfter = Duration.seconds(1);

  @JsonIgnore
  @SelfValidation
  public void validate(ViolationCollector violations) {
    try {
      mapping();
    } catch (IllegalArgumentException e) {
      violations.addViolation(
          "topic", "has a bad mapping: {why}", Map.of("why", String.valueOf(e.getMessage())));
    } catch (NullPointerException e) {
      violations.addViolation(
          "topic", "has an empty setting in its mapping; each of its keys needs a cache and a key");
    }
  }

  Mapping mapping() {
    List<Target> wider = new ArrayList<>();
    for (String tag : otherwise.tags) {
      wider.add(new Target.Tag(constant(named(tag))));
    }
    for (String cache : otherwise.caches) {
      wider.add(new Target.Cache(constant(cache)));
    }
    List<Mapping.Rule> rules = new ArrayList<>();
    tags.forEach(tag -> rules.add(rule(named(tag), Target.Tag::new, wider)));
    caches.forEach(cache -> rules.add(rule(cache, Target.Cache::new, wider)));
    for (KeyTemplate key : keys) {
      String cache = constant(key.cache);
      rules.add(
          rule(key.key, text -> new Target.Key(cache, text), List.of(new Target.Cache(cache))));
    }
    if (rules.isEmpty() || rules.size() + wider.size() > MAX_TARGETS) {
      throw new IllegalArgumentException(
          "it needs from 1 to " + MAX_TARGETS + " tags, keys or caches");
    }
    return new Mapping(rules);
  }

  private static Mapping.Rule rule(
      String source, Function<String, Target> target, List<Target> wider) {
    Template template = Template.parse(source);
    if (template.columns().isEmpty()) {
      return new Mapping.Rule(template, target, List.of(target.apply(template.texts().get(0))));
    }
    if (wider.isEmpty()) {
      throw new IllegalArgumentException(
          Text.quote(source)
              + " cannot always be filled, as after a truncate; list under \"otherwise\" the caches or tags that cover it");
    }
    return new Mapping.Rule(template, target, wider);
  }

  /** A tag with no name is most likely an empty variable, and would cover nothing. */
  private static String named(String tag) {
    if (tag.isEmpty()) {
      throw new IllegalArgumentException("a tag is empty");
    }
    return tag;
  }

  private static String constant(String source) {
    Template template = Template.parse(source);
    if (!template.columns().isEmpty()) {
      throw new IllegalArgumentException(
          Text.quote(source) + " is used when columns are unknown, so it cannot have any");
    }
    return template.texts().get(0);
  }

  public String topic() {
    return topic;
  }

  public @Nullable String namespace() {
    return namespace;
  }

  public @Nullable String kafka() {
    return kafka;
  }

  java.time.Duration repeatAfter() {
    return repeatAfter.toJavaDuration();
  }

  boolean fullRows() {
    return fullRows;
  }
}
