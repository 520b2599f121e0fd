package io.tidemark.invalidator.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a list and text with commas mean the same. A variable cannot hold a list in any other way.
 */
final class Lists {
  private Lists() {}

  static void normalise(JsonNode root) {
    splitNamespaces((ObjectNode) root);
    sections(root, "redis").forEach(Lists::splitNamespaces);
    for (ObjectNode cluster : sections(root, "kafka")) {
      if (cluster.has("bootstrap")) {
        cluster.set("bootstrap", joined(cluster.get("bootstrap")));
      }
    }
    for (ObjectNode mapping : sections(root, "cdc")) {
      refuseCommas(mapping, "cdc.");
      refuseCommas(mapping.path("otherwise"), "cdc.otherwise.");
    }
  }

  /** The sections under a name that takes one or a list. Binding refuses anything else there. */
  static List<ObjectNode> sections(JsonNode root, String name) {
    return items(root.path(name)).filter(JsonNode::isObject).map(ObjectNode.class::cast).toList();
  }

  /** A list of texts as one with commas, and anything else as it is. */
  static JsonNode joined(JsonNode value) {
    return value.isArray() && items(value).allMatch(JsonNode::isTextual)
        ? TextNode.valueOf(items(value).map(JsonNode::textValue).collect(joining(",")))
        : value;
  }

  private static void splitNamespaces(ObjectNode section) {
    String names = joined(section.path("namespaces")).textValue();
    if (names != null) {
      ArrayNode list = section.putArray("namespaces");
      if (!names.isBlank()) {
        Stream.of(names.split(",", -1)).map(String::strip).forEach(list::add);
      }
    }
  }

  /** A tag or a cache's name may have a comma, so here such text could be one name or several. */
  private static void refuseCommas(JsonNode section, String path) {
    for (String name : List.of("tags", "caches")) {
      JsonNode value = section.path(name);
      // One in a column's type, or with a column close on each side, is plainly part of a template.
      if (value.isTextual()
          && value.textValue().replace("},{", "").replaceAll("\\{[^{}]*}", "").contains(",")) {
        throw new Mistake(
            path
                + name
                + " has a comma in one name; write a list, as in [a, b], or [\"a,b\"] for one name");
      }
    }
  }

  private static Stream<JsonNode> items(JsonNode value) {
    return value.isArray() ? value.valueStream() : Stream.of(value);
  }
}
