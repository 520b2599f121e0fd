package io.tidemark;

import java.util.regex.Pattern;

/** A set of services that share tags: one Kafka topic, and one key prefix in each Redis. */
public record Namespace(String name) {
  /** What Kafka allows in a topic name, which also keeps Redis's braces and wildcards out. */
  public static final String PATTERN = "[A-Za-z0-9._-]{1,200}";

  /** {@link #PATTERN} in words. */
  public static final String RULE = "1 to 200 ASCII letters, digits, '.', '_' or '-'";

  private static final Pattern VALID = Pattern.compile(PATTERN);

  public Namespace {
    if (!VALID.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "namespace must be " + RULE + ", but is " + Text.quote(name));
    }
  }

  /** The Kafka topic that carries this namespace's events. */
  public String topic() {
    return "tidemark." + name;
  }

  /**
   * The topic on which regions report how far they have come. No namespace's events can be on it.
   */
  public String progressTopic() {
    return "tidemark-progress." + name;
  }

  @Override
  public String toString() {
    return name;
  }
}
