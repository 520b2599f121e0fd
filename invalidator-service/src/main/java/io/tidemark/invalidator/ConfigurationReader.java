package io.tidemark.invalidator;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.dropwizard.configuration.ConfigurationException;
import io.dropwizard.configuration.ConfigurationParsingException;
import io.dropwizard.configuration.ConfigurationSourceProvider;
import io.dropwizard.configuration.EnvironmentVariableSubstitutor;
import io.dropwizard.configuration.UndefinedEnvironmentVariableException;
import io.dropwizard.configuration.YamlConfigurationFactory;
import jakarta.validation.Validator;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Dropwizard's YAML reader with two changes. Variables are replaced after parsing, so that their
 * values stay text. And errors say where the mistake is without quoting it: it may be a password.
 */
final class ConfigurationReader extends YamlConfigurationFactory<InvalidatorConfiguration> {
  private static final class Mistake extends ConfigurationException {
    private static final long serialVersionUID = 1;

    Mistake(String file, String mistake) {
      super(file, List.of(mistake));
    }
  }

  private final EnvironmentVariableSubstitutor variables = new EnvironmentVariableSubstitutor(true);

  ConfigurationReader(
      Class<InvalidatorConfiguration> type,
      @Nullable Validator validator,
      ObjectMapper mapper,
      String prefix) {
    super(
        type,
        validator,
        mapper
            .copy()
            .enable(
                DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
                DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY),
        prefix);
    variables.setDisableSubstitutionInValues(true);
  }

  @Override
  public InvalidatorConfiguration build(ConfigurationSourceProvider provider, String file)
      throws IOException, ConfigurationException {
    try {
      return super.build(provider, file);
    } catch (ConfigurationParsingException e) {
      if (e.getCause() == null || e.getCause() instanceof UnrecognizedPropertyException) {
        throw e;
      }
      throw new Mistake(file, locate(e.getCause()));
    } catch (JsonProcessingException e) {
      throw new Mistake(file, locate(e));
    } catch (UndefinedEnvironmentVariableException e) {
      throw new Mistake(
          file,
          String.valueOf(e.getMessage()).replaceFirst(" *[;(].*", "")
              + ": ${...} is an environment variable");
    }
  }

  @Override
  protected InvalidatorConfiguration build(JsonNode root, String file)
      throws IOException, ConfigurationException {
    if (!root.isObject()) {
      throw new Mistake(file, "is not a map of settings; each needs a colon and an ordinary space");
    }
    for (String name : List.of("region", "namespaces")) {
      for (JsonNode value : root.findValues(name)) {
        if (itemsOf(value).anyMatch(item -> item.isNumber() || item.isBoolean())) {
          throw new Mistake(
              file, name + " needs quotes, or YAML reads it as a number or a boolean");
        }
      }
    }
    substitute(root);
    for (JsonNode section : root.path("cdc").findValues("otherwise")) {
      if (section
          .valueStream()
          .anyMatch(value -> value.isTextual() && value.textValue().contains(","))) {
        throw new Mistake(
            file, "cdc.otherwise has a comma in one name; write a list, as in [a, b]");
      }
    }
    // A variable cannot hold a list in any other way.
    for (JsonNode parent : root.findParents("namespaces")) {
      if (parent instanceof ObjectNode section) {
        splitAtCommas(section, "namespaces");
      }
    }
    return super.build(root, file);
  }

  private static Stream<JsonNode> itemsOf(JsonNode value) {
    return value.isArray() ? value.valueStream() : Stream.of(value);
  }

  private static void splitAtCommas(ObjectNode section, String field) {
    String text = section.path(field).textValue();
    if (text != null) {
      ArrayNode list = section.putArray(field);
      Stream.of(text.split(",", -1)).map(String::strip).forEach(list::add);
    }
  }

  private JsonNode substitute(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(substitute(field.getValue())));
    } else if (node instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, substitute(array.get(i)));
      }
    }
    return node.isTextual() ? TextNode.valueOf(variables.replace(node.textValue())) : node;
  }

  private static String locate(Throwable failure) {
    if (failure instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
      return mapping.getPath().stream()
              .map(step -> step.getFieldName() != null ? step.getFieldName() : "" + step.getIndex())
              .collect(joining("."))
          + " has the wrong form: a list or a section where a value belongs, the reverse, or a"
          + " value without its unit";
    }
    String what = failure instanceof JsonMappingException ? "A repeated setting" : "Malformed YAML";
    return failure instanceof JsonProcessingException json && json.getLocation() != null
        ? what + " at or after line " + json.getLocation().getLineNr()
        : what;
  }
}
