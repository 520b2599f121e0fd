package io.tidemark.invalidator.cdc;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoField.YEAR;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.UUID;

/** From Debezium's encodings to the text that Java gives the same value when read through JDBC. */
final class Encodings {
  private static final int MAX_SCALE = 16_383;

  private Encodings() {}

  /** Reads a value in the default encoding of its type. */
  static String decode(ColumnType type, JsonNode value) throws UnknownValueException {
    try {
      return switch (type.kind()) {
        case TEXT -> text(value);
        case UUID -> uuid(text(value));
        case INTEGER -> "" + integer(value);
        case BOOLEAN -> "" + truth(value);
        case DECIMAL -> decimal(text(value), type);
        case DATE -> finite(LocalDate.ofEpochDay(integer(value)));
        case TIME ->
            LocalTime.ofNanoOfDay(
                    Math.multiplyExact(integer(value), type.unit().getDuration().toNanos()))
                .toString();
        case TIMESTAMP ->
            finite(LocalDateTime.ofInstant(Instant.EPOCH.plus(integer(value), type.unit()), UTC));
        case INSTANT -> OffsetDateTime.parse(text(value)).toInstant().toString();
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new UnknownValueException(
          "its value is not in Debezium's default encoding of its type");
    }
  }

  /** Whether Java prints some value of the type as exactly this text. */
  static boolean isPrinted(ColumnType type, String text) {
    try {
      return switch (type.kind()) {
        case TEXT -> true;
        case UUID -> text.equals(UUID.fromString(text).toString());
        case INTEGER, DECIMAL ->
            text.matches(
                    "-?(0|[1-9]\\d*)" + (type.scale() == 0 ? "" : "\\.\\d{" + type.scale() + "}"))
                && !text.matches("-[0.]*");
        case BOOLEAN -> text.equals("true") || text.equals("false");
        case DATE -> text.equals(finite(LocalDate.parse(text)));
        case TIME -> text.equals(LocalTime.parse(text).toString());
        case TIMESTAMP -> text.equals(finite(LocalDateTime.parse(text)));
        case INSTANT -> text.equals(Instant.parse(text).toString());
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      return false;
    }
  }

  /** MySQL's BOOLEAN is a TINYINT. Drivers disagree about its other values. */
  private static boolean truth(JsonNode value) {
    if (value.isBoolean()) {
      return value.booleanValue();
    }
    require(integer(value) == 0 || integer(value) == 1);
    return integer(value) == 1;
  }

  /** In capitals it has two texts: the driver's, and that of a {@link UUID}. */
  private static String uuid(String text) {
    require(text.equals(UUID.fromString(text).toString()));
    return text;
  }

  /** Debezium and JDBC each have their own far-off date for "infinity". */
  private static String finite(Temporal time) {
    require(time.get(YEAR) >= 1 && time.get(YEAR) <= 9999);
    return time.toString();
  }

  private static String decimal(String base64, ColumnType type) {
    require(Math.abs((long) type.scale()) <= MAX_SCALE);
    byte[] bytes = Base64.getDecoder().decode(base64);
    require(Base64.getEncoder().encodeToString(bytes).equals(base64));
    BigDecimal number = new BigDecimal(new BigInteger(bytes), type.scale());
    require(type.digits() == 0 || number.precision() <= type.digits());
    return number.toPlainString();
  }

  private static long integer(JsonNode value) {
    require(value.isIntegralNumber() && value.canConvertToLong());
    return value.longValue();
  }

  private static String text(JsonNode value) {
    require(value.isTextual());
    return value.textValue();
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
  }
}
