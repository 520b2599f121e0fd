package io.tidemark.invalidator.admin;

import static java.util.Objects.requireNonNullElse;

import io.tidemark.Namespace;
import io.tidemark.Target;
import io.tidemark.Text;
import io.tidemark.invalidator.ledger.Query;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a search from a URL. Every mistake throws {@link IllegalArgumentException} with its name.
 */
record QueryParameters(Map<String, String[]> given) {
  private static final List<String> KNOWN =
      List.of("tag", "cache", "key", "id", "source", "malformed", "from", "to", "after", "limit");
  private static final String TIME_FORM =
      "must be a time with its zone, such as 2030-01-31T12:00:00Z";
  private static final int DEFAULT_LIMIT = 50;

  Query toQuery(Namespace namespace) {
    given.forEach(
        (name, values) -> {
          if (!KNOWN.contains(name)) {
            throw new IllegalArgumentException(Text.quote(name) + " is not one of " + KNOWN);
          }
          if (values.length > 1) {
            throw new IllegalArgumentException(name + " is given more than once");
          }
        });
    return new Query(
        namespace,
        target(),
        text("id"),
        text("source"),
        requireNonNullElse(read("malformed", QueryParameters::flag), false),
        read("from", QueryParameters::time),
        read("to", QueryParameters::time),
        read("after", Query.Cursor::parse),
        requireNonNullElse(read("limit", QueryParameters::limit), DEFAULT_LIMIT));
  }

  private @Nullable Target target() {
    String tag = text("tag");
    String cache = text("cache");
    String key = text("key");
    if (tag != null && (cache != null || key != null)) {
      throw new IllegalArgumentException(
          "give a tag, or a cache with or without a key, but not both");
    }
    if (cache != null) {
      return key == null ? new Target.Cache(cache) : new Target.Key(cache, key);
    }
    if (key != null) {
      throw new IllegalArgumentException("key needs its cache");
    }
    return tag == null ? null : new Target.Tag(tag);
  }

  private @Nullable String text(String name) {
    String[] values = given.get(name);
    return values == null ? null : values[0];
  }

  private <T> @Nullable T read(String name, Function<String, T> parser) {
    String text = text(name);
    try {
      return text == null ? null : parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + " " + e.getMessage(), e);
    }
  }

  private static boolean flag(String text) {
    if (!text.isEmpty() && !text.equals("true")) {
      throw new IllegalArgumentException("must be true, or left out");
    }
    return true;
  }

  private static int limit(String text) {
    if (!text.matches("[1-9]\\d{0,2}") || Integer.parseInt(text) > Query.MAX_LIMIT) {
      throw new IllegalArgumentException("must be from 1 to " + Query.MAX_LIMIT);
    }
    return Integer.parseInt(text);
  }

  private static Instant time(String text) {
    if (!text.matches("[1-9]\\d{3}-.*")) {
      throw new IllegalArgumentException(TIME_FORM);
    }
    try {
      // An offset's plus sign, typed into a URL, arrives as a space.
      return OffsetDateTime.parse(text.replace(' ', '+')).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(TIME_FORM, e);
    }
  }
}
