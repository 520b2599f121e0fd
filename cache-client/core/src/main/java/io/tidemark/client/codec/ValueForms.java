package io.tidemark.client.codec;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;

/** The forms of the JDK's numbers, times and other small values. */
final class ValueForms {
  /** Looking up any other by name would load a class. */
  private static final List<Charset> CHARSETS =
      List.of(
          StandardCharsets.UTF_8,
          StandardCharsets.ISO_8859_1,
          StandardCharsets.US_ASCII,
          StandardCharsets.UTF_16,
          StandardCharsets.UTF_16BE,
          StandardCharsets.UTF_16LE);

  private ValueForms() {}

  static void addTo(Builtins table) {
    addNumbers(table);
    addTimes(table);
    addDates(table);
    addOptionals(table);
    table.<UUID>leaf(
        UUID.class,
        (out, id) -> {
          out.writeFixed(id.getMostSignificantBits());
          out.writeFixed(id.getLeastSignificantBits());
        },
        in -> new UUID(in.readFixed(), in.readFixed()));
    table.<Currency>leaf(
        Currency.class,
        (out, currency) -> out.writeText(currency.getCurrencyCode()),
        in -> Currency.getInstance(in.readText()));
    table.<Path>leaf(
        Path.of("").getClass(),
        (out, path) -> out.writeText(path.toString()),
        in -> Path.of(in.readText()));
    for (Charset charset : CHARSETS) {
      table.<Charset>leaf(charset.getClass(), (out, same) -> {}, in -> charset);
    }
  }

  private static void addNumbers(Builtins table) {
    table.<Boolean>leaf(Boolean.class, Output::writeBoolean, Input::readBoolean);
    table.<Byte>leaf(Byte.class, (out, n) -> out.writeByte(n), in -> (byte) in.readByte());
    table.<Short>leaf(Short.class, (out, n) -> out.writeNumber(n), in -> (short) in.readNumber());
    table.<Character>leaf(
        Character.class, (out, c) -> out.writeNumber(c), in -> (char) in.readNumber());
    table.<Integer>leaf(Integer.class, (out, n) -> out.writeNumber(n), Input::readInt);
    table.<Long>leaf(Long.class, Output::writeNumber, Input::readNumber);
    table.<Float>leaf(
        Float.class,
        (out, n) -> out.writeNumber(Float.floatToRawIntBits(n)),
        in -> Float.intBitsToFloat(in.readInt()));
    table.<Double>leaf(
        Double.class,
        (out, n) -> out.writeFixed(Double.doubleToRawLongBits(n)),
        in -> Double.longBitsToDouble(in.readFixed()));
    table.<BigInteger>leaf(
        BigInteger.class,
        (out, n) -> out.writeBytes(n.toByteArray()),
        in -> new BigInteger(in.readBytes()));
    table.<BigDecimal>leaf(BigDecimal.class, ValueForms::writeDecimal, ValueForms::readDecimal);
  }

  private static void writeDecimal(Output out, BigDecimal number) throws IOException {
    BigInteger digits = number.unscaledValue();
    boolean small = digits.bitLength() < Long.SIZE;
    out.writeBoolean(small);
    if (small) {
      out.writeNumber(digits.longValue());
    } else {
      out.writeBytes(digits.toByteArray());
    }
    out.writeNumber(number.scale());
  }

  private static BigDecimal readDecimal(Input in) throws IOException {
    return in.readBoolean()
        ? BigDecimal.valueOf(in.readNumber(), in.readInt())
        : new BigDecimal(new BigInteger(in.readBytes()), in.readInt());
  }

  @SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaDurationGetSecondsGetNano"})
  private static void addTimes(Builtins table) {
    table.<Instant>leaf(
        Instant.class,
        (out, time) -> {
          out.writeNumber(time.getEpochSecond());
          out.writeNumber(time.getNano());
        },
        in -> Instant.ofEpochSecond(in.readNumber(), in.readNumber()));
    table.<Duration>leaf(
        Duration.class,
        (out, time) -> {
          out.writeNumber(time.getSeconds());
          out.writeNumber(time.getNano());
        },
        in -> Duration.ofSeconds(in.readNumber(), in.readNumber()));
    table.<LocalDate>leaf(
        LocalDate.class,
        (out, day) -> out.writeNumber(day.toEpochDay()),
        in -> LocalDate.ofEpochDay(in.readNumber()));
    table.<LocalTime>leaf(
        LocalTime.class,
        (out, time) -> out.writeNumber(time.toNanoOfDay()),
        in -> LocalTime.ofNanoOfDay(in.readNumber()));
    table.<LocalDateTime>leaf(LocalDateTime.class, ValueForms::writeLocal, ValueForms::readLocal);
    table.<OffsetDateTime>leaf(
        OffsetDateTime.class,
        (out, time) -> {
          writeLocal(out, time.toLocalDateTime());
          out.writeNumber(time.getOffset().getTotalSeconds());
        },
        in -> OffsetDateTime.of(readLocal(in), ZoneOffset.ofTotalSeconds(in.readInt())));
    // The offset tells apart the two halves of the hour that autumn repeats.
    table.<ZonedDateTime>leaf(
        ZonedDateTime.class,
        (out, time) -> {
          writeLocal(out, time.toLocalDateTime());
          out.writeNumber(time.getOffset().getTotalSeconds());
          out.writeText(time.getZone().getId());
        },
        in ->
            ZonedDateTime.ofInstant(
                readLocal(in), ZoneOffset.ofTotalSeconds(in.readInt()), ZoneId.of(in.readText())));
    Kind zone =
        table.<ZoneId>leaf(
            ZoneOffset.class,
            (out, id) -> out.writeText(id.getId()),
            in -> ZoneId.of(in.readText()));
    table.alias(ZoneId.of("UTC").getClass(), zone);
  }

  private static void writeLocal(Output out, LocalDateTime time) throws IOException {
    out.writeNumber(time.toLocalDate().toEpochDay());
    out.writeNumber(time.toLocalTime().toNanoOfDay());
  }

  private static LocalDateTime readLocal(Input in) throws IOException {
    return LocalDate.ofEpochDay(in.readNumber()).atTime(LocalTime.ofNanoOfDay(in.readNumber()));
  }

  @SuppressWarnings("JavaUtilDate")
  private static void addDates(Builtins table) {
    Builtins.Writer<Date> millis = (graph, date) -> graph.out.writeNumber(date.getTime());
    table.object(Date.class, millis, (graph, handle) -> new Date(graph.in.readNumber()));
    table.object(
        java.sql.Date.class, millis, (graph, handle) -> new java.sql.Date(graph.in.readNumber()));
    table.object(Time.class, millis, (graph, handle) -> new Time(graph.in.readNumber()));
    table.<Timestamp>object(
        Timestamp.class,
        (graph, time) -> {
          graph.out.writeNumber(time.getTime());
          graph.out.writeNumber(time.getNanos());
        },
        (graph, handle) -> {
          Timestamp time = new Timestamp(graph.in.readNumber());
          time.setNanos(graph.in.readInt());
          return time;
        });
  }

  private static void addOptionals(Builtins table) {
    table.<Optional<?>>object(
        Optional.class,
        (graph, optional) -> graph.write(optional.orElse(null)),
        (graph, handle) -> Optional.ofNullable(graph.read()));
    table.<OptionalInt>object(
        OptionalInt.class,
        (graph, n) -> graph.write(n.isPresent() ? n.getAsInt() : null),
        (graph, handle) ->
            graph.read() instanceof Integer n ? OptionalInt.of(n) : OptionalInt.empty());
    table.<OptionalLong>object(
        OptionalLong.class,
        (graph, n) -> graph.write(n.isPresent() ? n.getAsLong() : null),
        (graph, handle) ->
            graph.read() instanceof Long n ? OptionalLong.of(n) : OptionalLong.empty());
    table.<OptionalDouble>object(
        OptionalDouble.class,
        (graph, n) -> graph.write(n.isPresent() ? n.getAsDouble() : null),
        (graph, handle) ->
            graph.read() instanceof Double n ? OptionalDouble.of(n) : OptionalDouble.empty());
  }
}
