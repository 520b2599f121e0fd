package io.tidemark.invalidator.cdc;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.invalidator.cdc.ColumnType.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column's value in one row. The record's schema says how the value is encoded, and the
 * template's type says how the application reads it. Where they give no one text, it is unknown.
 *
 * @param field the column's entry in the record's schema; missing if the record has none
 * @param fromMySql true of MariaDB too
 */
record Cell(JsonNode value, JsonNode field, boolean fromMySql) {
  /** The units that Debezium counts time in are this far apart. */
  private static final int UNIT_STEP = 1000;

  private static final Duration DAY = Duration.ofDays(1);

  /** From 1970 to the last timestamp, in the year 9999, and to the last that is taken on trust. */
  private static final Duration ALL_YEARS = DAY.multipliedBy(8030 * 366);

  private static final Duration LIKELY_YEARS = DAY.multipliedBy(200 * 366);

  /** Every text that the application may have for this value. */
  List<String> texts(@Nullable ColumnType declared) throws UnknownValueException {
    if (field.isMissingNode() && declared == null) {
      throw new UnknownValueException(
          "without a schema, a number may be a date and a string may be a decimal; give its type, as in {id:integer} or {sku:text}");
    }
    ColumnType type =
        declared != null && field.isMissingNode() ? declared : ColumnType.described(field);
    if (value.isNull()) {
      return List.of("null");
    }
    List<String> texts = new ArrayList<>();
    texts.add(field.isMissingNode() ? withoutSchema(type) : withSchema(type, declared));
    if (fromMySql && type.kind() == Kind.INTEGER) {
      String width = field.path("type").asText("int64");
      // The driver reads a TINYINT(1) as a boolean, and its schema is that of any small number.
      if (declared == null && width.matches("int8|int16") && value.asText().matches("[01]")) {
        texts.add("" + (value.intValue() == 1));
      }
      // A BIGINT UNSIGNED is sent as a signed one.
      if (width.equals("int64") && value.longValue() < 0) {
        texts.add(Long.toUnsignedString(value.longValue()));
      }
    }
    // Kafka Connect writes a null as its column's default.
    if (field.path("optional").asBoolean() && value.equals(field.path("default"))) {
      texts.add("null");
    }
    return texts;
  }

  private String withSchema(ColumnType actual, @Nullable ColumnType declared)
      throws UnknownValueException {
    String text = Encodings.decode(actual, value);
    if (declared == null
        || declared.printsLike(actual)
        || (actual.kind() == Kind.TEXT && Encodings.isPrinted(declared, text))) {
      return text;
    }
    if (declared.kind() == Kind.BOOLEAN && actual.kind() == Kind.INTEGER) {
      return Encodings.decode(declared, value);
    }
    throw new UnknownValueException(
        "the template's type disagrees with the record's schema; correct it or leave it out");
  }

  /** A connector's settings change its encodings, and here only the value can show that. */
  private String withoutSchema(ColumnType declared) throws UnknownValueException {
    return switch (declared.kind()) {
      case DECIMAL -> decimal(declared);
      // MySQL's connector counts every TIME in microseconds.
      case TIME -> count(fromMySql ? ColumnType.of(Kind.TIME, 6) : declared, DAY, DAY);
      case TIMESTAMP -> count(declared, ALL_YEARS, LIKELY_YEARS);
      default -> Encodings.decode(declared, value);
    };
  }

  /** With {@code decimal.handling.mode=string} it comes as text, which may also be Base64. */
  private String decimal(ColumnType declared) throws UnknownValueException {
    if (value.isTextual() && value.textValue().matches("(\\d{4})+")) {
      throw new UnknownValueException(
          "without a schema, its digits may be a number or Base64; set schemas.enable");
    }
    return value.isTextual() && Encodings.isPrinted(declared, value.textValue())
        ? value.textValue()
        : Encodings.decode(declared, value);
  }

  /**
   * A count in a coarser unit than the declared one comes out near zero, and a count in a finer
   * unit far from it.
   */
  private String count(ColumnType declared, Duration range, Duration likely)
      throws UnknownValueException {
    String text = Encodings.decode(declared, value);
    Duration distance = Duration.of(value.longValue(), declared.unit()).abs();
    if (!distance.isZero()
        && (distance.compareTo(range.dividedBy(UNIT_STEP)) < 0 || distance.compareTo(likely) > 0)) {
      throw new UnknownValueException(
          "without a schema, its value may be in another unit; give the column's precision, as in {at:timestamp(0)}, or set schemas.enable");
    }
    return text;
  }
}
