package io.tidemark.invalidator.cdc;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.NANOS;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.Text;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type, as a template declares it or as a record's schema describes it.
 *
 * @param digits of a decimal in all, or 0 if that is not known
 * @param scale digits after the point, of a decimal or of a time's seconds
 */
record ColumnType(Kind kind, int digits, int scale) {
  enum Kind {
    TEXT,
    UUID,
    INTEGER,
    BOOLEAN,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    INSTANT
  }

  private static final Pattern DECLARED =
      Pattern.compile("([a-z]+) *(?:\\( *(\\d{1,4}) *(?:, *(\\d{1,3}) *)?\\))?");

  static ColumnType of(Kind kind) {
    return of(kind, 0);
  }

  static ColumnType of(Kind kind, int scale) {
    return new ColumnType(kind, 0, scale);
  }

  /** From a type as PostgreSQL spells it. */
  static ColumnType declared(String declaration) {
    Matcher type = DECLARED.matcher(declaration.strip().toLowerCase(Locale.ROOT));
    String name = type.matches() ? type.group(1) : "";
    String precision = name.isEmpty() ? null : type.group(2);
    int fraction = precision == null ? 6 : Integer.parseInt(precision);
    return switch (name) {
      case "text", "varchar", "char", "enum" -> of(Kind.TEXT);
      case "uuid" -> of(Kind.UUID);
      case "integer", "int", "smallint", "bigint" -> of(Kind.INTEGER);
      case "boolean" -> of(Kind.BOOLEAN);
      case "date" -> of(Kind.DATE);
      case "time" -> of(Kind.TIME, fraction);
      case "timestamp" -> of(Kind.TIMESTAMP, fraction);
      case "timestamptz" -> of(Kind.INSTANT);
      case "numeric", "decimal" -> {
        if (precision == null) {
          throw new IllegalArgumentException(
              "numeric needs its column's precision and scale, as in numeric(10,2); Debezium drops the trailing zeros of one that has none");
        }
        int scale = type.group(3) == null ? 0 : Integer.parseInt(type.group(3));
        yield new ColumnType(Kind.DECIMAL, Integer.parseInt(precision), scale);
      }
      default ->
          throw new IllegalArgumentException(
              Text.quote(declaration)
                  + " is not one of text, uuid, integer, boolean, numeric(p,s), date, time(p), timestamp(p) and timestamptz");
    };
  }

  /** From a field of a Kafka Connect schema. */
  static ColumnType described(JsonNode field) throws UnknownValueException {
    String name = field.path("name").asText(field.path("type").asText());
    return switch (name) {
      case "string", "io.debezium.data.Enum" -> of(Kind.TEXT);
      case "io.debezium.data.Uuid" -> of(Kind.UUID);
      case "int8", "int16", "int32", "int64" -> of(Kind.INTEGER);
      case "boolean" -> of(Kind.BOOLEAN);
      case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" -> of(Kind.DATE);
      case "io.debezium.time.Time" -> of(Kind.TIME, 3);
      case "io.debezium.time.MicroTime" -> of(Kind.TIME, 6);
      case "io.debezium.time.NanoTime" -> of(Kind.TIME, 9);
      case "io.debezium.time.Timestamp" -> of(Kind.TIMESTAMP, 3);
      case "io.debezium.time.MicroTimestamp" -> of(Kind.TIMESTAMP, 6);
      case "io.debezium.time.NanoTimestamp" -> of(Kind.TIMESTAMP, 9);
      case "io.debezium.time.ZonedTimestamp" -> of(Kind.INSTANT);
      case "org.apache.kafka.connect.data.Decimal" ->
          of(Kind.DECIMAL, field.path("parameters").path("scale").asInt(Integer.MAX_VALUE));
      default ->
          throw new UnknownValueException(
              "its type " + Text.quote(name) + " has no one form as text");
    };
  }

  /** Debezium counts in the coarsest unit that the column's precision allows. */
  ChronoUnit unit() {
    return scale <= 3 ? MILLIS : scale <= 6 ? MICROS : NANOS;
  }

  /** Whether a value of type {@code actual} has the same text when it is read as this type. */
  boolean printsLike(ColumnType actual) {
    if (kind == Kind.TEXT && (actual.kind == Kind.UUID || actual.isWhole())) {
      return true;
    }
    return (isWhole() && actual.isWhole())
        || (kind == actual.kind && (kind != Kind.DECIMAL || scale == actual.scale));
  }

  private boolean isWhole() {
    return kind == Kind.INTEGER || (kind == Kind.DECIMAL && scale == 0);
  }
}
