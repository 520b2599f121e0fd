package io.tidemark.invalidator.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tidemark.Text;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** Turns {@code kafka.properties} into the flat map of text that Kafka's clients take. */
final class KafkaProperties {
  private KafkaProperties() {}

  static void normalise(ObjectNode cluster) {
    if (cluster.get("properties") instanceof ObjectNode written) {
      flatten(written, "", cluster.putObject("properties"));
    }
  }

  /** An override's dots make sections, and Spring's users write them too. */
  private static void flatten(JsonNode section, String prefix, ObjectNode flat) {
    for (var field : section.properties()) {
      String name = prefix + field.getKey();
      JsonNode value = field.getValue();
      if (value.isObject() && !value.isEmpty()) {
        flatten(value, name + ".", flat);
      } else if (flat.replace(name, asKafkaSpellsIt(name, Lists.joined(value))) != null) {
        throw new Mistake("kafka.properties has " + Text.quote(name) + " twice");
      }
    }
  }

  /** Numbers and booleans may be written as in any other setting, such as 30_000 or yes. */
  private static JsonNode asKafkaSpellsIt(String name, JsonNode value) {
    ConfigDef.ConfigKey definition = definitionOf(name);
    if (definition == null || !value.isTextual()) {
      return value;
    }
    String text = value.textValue().strip();
    try {
      return switch (definition.type) {
        case BOOLEAN -> TextNode.valueOf("" + Scalars.truth(text));
        case SHORT, INT, LONG -> TextNode.valueOf("" + Scalars.wholeNumber(text));
        default -> value;
      };
    } catch (IllegalArgumentException | ArithmeticException e) {
      return value; // Validation names it.
    }
  }

  private static ConfigDef.@Nullable ConfigKey definitionOf(String name) {
    return ConsumerConfig.configDef()
        .configKeys()
        .getOrDefault(name, ProducerConfig.configDef().configKeys().get(name));
  }
}
