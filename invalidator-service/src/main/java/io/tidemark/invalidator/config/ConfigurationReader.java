package io.tidemark.invalidator.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.dropwizard.configuration.ConfigurationException;
import io.dropwizard.configuration.ConfigurationParsingException;
import io.dropwizard.configuration.ConfigurationSourceProvider;
import io.dropwizard.configuration.YamlConfigurationFactory;
import jakarta.validation.Validator;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses the file, and leaves overrides, binding and validation to Dropwizard. */
public final class ConfigurationReader<T> extends YamlConfigurationFactory<T> {
  private static final class Refusal extends ConfigurationException {
    private static final long serialVersionUID = 1;

    Refusal(String file, @Nullable String mistake) {
      super(file, List.of(String.valueOf(mistake)));
    }
  }

  private final Variables variables;

  /** {@code prefix} begins the system properties that override settings. */
  public ConfigurationReader(
      Class<T> type,
      @Nullable Validator validator,
      ObjectMapper mapper,
      String prefix,
      Function<String, @Nullable String> environment) {
    super(
        type,
        validator,
        mapper
            .copy()
            .registerModule(Scalars.module())
            .enable(
                DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
                DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES),
        prefix);
    this.variables = new Variables(environment);
  }

  @Override
  public T build(ConfigurationSourceProvider provider, String file)
      throws IOException, ConfigurationException {
    try (InputStream input = provider.open(file)) {
      JsonNode root = YamlTree.read(input, variables);
      normalise(root);
      return build(root, file);
    } catch (Mistake e) {
      throw new Refusal(file, e.getMessage());
    } catch (ConfigurationParsingException e) {
      if (e.getCause() instanceof JsonMappingException cause
          && !(cause instanceof UnrecognizedPropertyException)) {
        throw new Refusal(file, describe(cause));
      }
      throw e;
    }
  }

  @Override
  protected void addOverride(JsonNode root, String name, String value) {
    try {
      super.addOverride(root, asInFile(root, name), value);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new Mistake("A system property does not fit the file. " + e.getMessage());
    }
    normalise(root);
  }

  /** A list of one may be written as its item, so an override may name it in either way. */
  private static String asInFile(JsonNode root, String name) {
    String section = name.split("[.\\[]", 2)[0];
    String rest = name.substring(section.length());
    JsonNode written = root.path(section);
    if (written.isArray() && written.size() == 1 && rest.startsWith(".")) {
      return section + "[0]" + rest;
    }
    return written.isObject() && rest.startsWith("[0].") ? section + rest.substring(3) : name;
  }

  private static void normalise(JsonNode root) {
    Lists.normalise(root);
    Lists.sections(root, "kafka").forEach(KafkaProperties::normalise);
    Logging.normalise(root.path("logging"));
  }

  /** Jackson's own message would quote the value. */
  private static String describe(JsonMappingException failure) {
    String setting =
        failure.getPath().stream()
            .map(step -> step.getFieldName() != null ? step.getFieldName() : "" + step.getIndex())
            .collect(joining("."));
    if (failure.getCause() instanceof Mistake mistake) {
      return setting + " has the wrong form: " + mistake.getMessage();
    }
    if (failure instanceof InvalidTypeIdException) {
      return setting + " needs a type that Dropwizard knows";
    }
    return setting
        + " has the wrong form: a value that it does not take, a list or a section where a value"
        + " belongs, or the reverse. Text that starts with { or [, or has \": \" in it, needs quotes";
  }
}
