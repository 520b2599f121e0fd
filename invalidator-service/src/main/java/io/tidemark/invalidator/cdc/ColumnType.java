package io.tidemark.invalidator.cdc;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoField.YEAR;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of Debezium's encodings, and the text that Java gives the same value when read through JDBC.
 */
record ColumnType(Function<JsonNode, String> decoder) {
  private static final Pattern DECLARED =
      Pattern.compile("([a-z]+) *(?:\\( *(\\d{1,4}) *(?:, *(\\d{1,3}) *)?\\))?");
  private static final int MAX_SCALE = 16_383;

  private static final ColumnType TEXT = new ColumnType(ColumnType::text);
  private static final ColumnType INTEGER = new ColumnType(value -> "" + integer(value));
  private static final ColumnType BOOLEAN =
      new ColumnType(value -> require(value.isBoolean(), value).asText());
  private static final ColumnType DATE =
      new ColumnType(value -> finite(LocalDate.ofEpochDay(integer(value))));
  private static final ColumnType INSTANT =
      new ColumnType(value -> OffsetDateTime.parse(text(value)).toInstant().toString());

  /** From a type as PostgreSQL spells it. */
  static ColumnType declared(String declaration) {
    Matcher type = DECLARED.matcher(declaration.strip().toLowerCase(Locale.ROOT));
    String name = type.matches() ? type.group(1) : "";
    String precision = name.isEmpty() ? null : type.group(2);
    // Debezium counts in the coarsest unit that the column's precision allows.
    ChronoUnit unit =
        precision != null && Integer.parseInt(precision) <= 3
            ? ChronoUnit.MILLIS
            : ChronoUnit.MICROS;
    return switch (name) {
      case "text", "varchar", "char", "uuid", "enum" -> TEXT;
      case "integer", "int", "smallint", "bigint" -> INTEGER;
      case "boolean" -> BOOLEAN;
      case "date" -> DATE;
      case "time" -> time(unit);
      case "timestamp" -> timestamp(unit);
      case "timestamptz" -> INSTANT;
      case "numeric", "decimal" -> {
        if (precision == null) {
          throw new IllegalArgumentException(
              "numeric needs its column's precision and scale, as in numeric(10,2); Debezium drops the trailing zeros of one that has none");
        }
        yield decimal(type.group(3) == null ? 0 : Integer.parseInt(type.group(3)));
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
      case "string", "io.debezium.data.Uuid", "io.debezium.data.Enum" -> TEXT;
      case "int8", "int16", "int32", "int64" -> INTEGER;
      case "boolean" -> BOOLEAN;
      case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" -> DATE;
      case "io.debezium.time.Time" -> time(ChronoUnit.MILLIS);
      case "io.debezium.time.MicroTime" -> time(ChronoUnit.MICROS);
      case "io.debezium.time.Timestamp" -> timestamp(ChronoUnit.MILLIS);
      case "io.debezium.time.MicroTimestamp" -> timestamp(ChronoUnit.MICROS);
      case "io.debezium.time.NanoTimestamp" -> timestamp(ChronoUnit.NANOS);
      case "io.debezium.time.ZonedTimestamp" -> INSTANT;
      case "org.apache.kafka.connect.data.Decimal" ->
          decimal(field.path("parameters").path("scale").asInt(Integer.MAX_VALUE));
      default ->
          throw new UnknownValueException(
              "its type " + Text.quote(name) + " has no one form as text");
    };
  }

  String textOf(JsonNode value) throws UnknownValueException {
    try {
      return value.isNull() ? "null" : decoder.apply(value);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new UnknownValueException(
          "its value is not in Debezium's default encoding of its type");
    }
  }

  private static ColumnType time(ChronoUnit unit) {
    return new ColumnType(
        value ->
            LocalTime.ofNanoOfDay(Math.multiplyExact(integer(value), unit.getDuration().toNanos()))
                .toString());
  }

  private static ColumnType timestamp(ChronoUnit unit) {
    return new ColumnType(
        value -> finite(LocalDateTime.ofInstant(Instant.EPOCH.plus(integer(value), unit), UTC)));
  }

  /** Debezium and JDBC each have their own far-off date for "infinity". */
  private static String finite(Temporal time) {
    if (time.get(YEAR) < 1 || time.get(YEAR) > 9999) {
      throw new IllegalArgumentException();
    }
    return time.toString();
  }

  private static ColumnType decimal(int scale) {
    return new ColumnType(value -> decimal(value, scale));
  }

  private static String decimal(JsonNode base64, int scale) {
    require(Math.abs((long) scale) <= MAX_SCALE, base64);
    return new BigDecimal(new BigInteger(Base64.getDecoder().decode(text(base64))), scale)
        .toPlainString();
  }

  private static long integer(JsonNode value) {
    return require(value.isIntegralNumber() && value.canConvertToLong(), value).longValue();
  }

  private static String text(JsonNode value) {
    return require(value.isTextual(), value).textValue();
  }

  private static JsonNode require(boolean fits, JsonNode value) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
    return value;
  }
}
