package io.tidemark.invalidator.admin;

import static java.util.Objects.requireNonNullElse;

import io.tidemark.Text;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request's parameters. Every mistake throws {@link IllegalArgumentException} with its name. */
record Parameters(Map<String, List<String>> given) {
  private static final String TIME_FORM =
      "must be a time with its zone, such as 2030-01-31T12:00:00Z";

  /** A misspelt parameter is refused, or {@code dryrun=true} would invalidate. */
  static Parameters of(Map<String, List<String>> given, List<String> known) {
    for (String name : given.keySet()) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(Text.quote(name) + " is not one of " + known);
      }
    }
    return new Parameters(given);
  }

  List<String> all(String name) {
    return given.getOrDefault(name, List.of());
  }

  /** Exactly as given. */
  @Nullable String text(String name) {
    if (all(name).size() > 1) {
      throw new IllegalArgumentException(name + " is given more than once");
    }
    return all(name).isEmpty() ? null : all(name).get(0);
  }

  String required(String name) {
    String text = text(name);
    if (text == null) {
      throw new IllegalArgumentException(name + " is required");
    }
    return text;
  }

  <T> @Nullable T read(String name, Function<String, T> parser) {
    String text = text(name);
    try {
      return text == null ? null : parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + " " + e.getMessage(), e);
    }
  }

  boolean flag(String name) {
    return Boolean.TRUE.equals(
        read(
            name,
            text ->
                switch (text.toLowerCase(Locale.ROOT)) {
                  case "", "true" -> true;
                  case "false" -> false;
                  default -> throw new IllegalArgumentException("must be true or false");
                }));
  }

  int number(String name, int max, int otherwise) {
    return requireNonNullElse(
        read(
            name,
            text -> {
              if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > max) {
                throw new IllegalArgumentException("must be from 1 to " + max);
              }
              return Integer.parseInt(text);
            }),
        otherwise);
  }

  /** The option with the name given; the first if none is. */
  <T> T choice(String name, Map<String, T> options) {
    return requireNonNullElse(
        read(
            name,
            text -> {
              T chosen = options.get(text);
              if (chosen == null) {
                throw new IllegalArgumentException("must be one of " + options.keySet());
              }
              return chosen;
            }),
        options.values().iterator().next());
  }

  @Nullable Instant time(String name) {
    return read(
        name,
        text -> {
          if (!text.matches("[1-9]\\d{3}-.*")) {
            throw new IllegalArgumentException(TIME_FORM);
          }
          try {
            // An offset's plus sign, typed into a URL, arrives as a space.
            return OffsetDateTime.parse(text.replace(' ', '+')).toInstant();
          } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(TIME_FORM, e);
          }
        });
  }
}
