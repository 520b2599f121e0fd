package io.tidemark.invalidator.config;

import ch.qos.logback.classic.Level;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.tidemark.Text;
import java.util.Set;

/**
 * The parts of the {@code logging} section that escape binding. Dropwizard takes a level that it
 * does not know for a default, and binds each logger's section later, with a mapper of its own.
 */
final class Logging {
  private static final Set<String> LEVELS = Set.of("level", "threshold");

  private Logging() {}

  static void normalise(JsonNode logging) {
    normalise(logging, "logging", false);
  }

  private static void normalise(JsonNode section, String path, boolean inLogger) {
    if (section.isArray()) {
      section.forEach(item -> normalise(item, path, inLogger));
    }
    boolean isLoggers = path.equals("logging.loggers");
    for (var field : section.properties()) {
      String setting = path + "." + field.getKey();
      String text = field.getValue().textValue();
      if (text == null) {
        normalise(field.getValue(), setting, inLogger || isLoggers);
      } else if (isLoggers || LEVELS.contains(field.getKey())) {
        checkLevel(setting, text);
      } else if (inLogger && text.matches("(?i)yes|no|on|off")) {
        field.setValue(BooleanNode.valueOf(Scalars.truth(text)));
      }
    }
  }

  /** Dropwizard takes false for OFF, and true for ALL. */
  private static void checkLevel(String setting, String text) {
    if (Level.toLevel(text, null) == null && !text.matches("(?i)true|false|")) {
      throw new Mistake(
          Text.quote(setting) + " must be OFF, ERROR, WARN, INFO, DEBUG, TRACE or ALL");
    }
  }
}
