package io.tidemark.invalidator.config;

import io.dropwizard.util.DataSize;
import io.dropwizard.util.Duration;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Durations and sizes as people write them. Each method throws {@link IllegalArgumentException} or
 * {@link ArithmeticException} for text that has no one meaning.
 */
final class Amounts {
  private static final Pattern TERM =
      Pattern.compile("(\\d[\\d_]{0,30}(?:\\.\\d{1,30})?|\\.\\d{1,30})\\h*(\\p{L}*)\\h*");

  private Amounts() {}

  /** Takes {@code 0}, {@code 1.5s}, {@code 1m 30s} and {@code PT2S}. */
  static Duration duration(String text) {
    long nanos = text.regionMatches(true, 0, "P", 0, 1) ? isoNanos(text) : sumOfTerms(text);
    if (nanos < 0) {
      throw new IllegalArgumentException();
    }
    // Dropwizard prints a duration in the unit that it was made with.
    return nanos % 1_000_000 == 0
        ? Duration.milliseconds(nanos / 1_000_000)
        : Duration.nanoseconds(nanos);
  }

  /** Takes Dropwizard's units, Kubernetes' {@code 64Mi}, and a number alone for bytes. */
  static DataSize size(String text) {
    Matcher term = TERM.matcher(text);
    if (!term.matches()) {
      throw new IllegalArgumentException();
    }
    String unit = term.group(2).replaceFirst("(?i)^[kmgtp]i$", "$0B");
    return DataSize.bytes(times(term.group(1), DataSize.parse("1" + unit).toBytes()));
  }

  private static long isoNanos(String text) {
    try {
      return java.time.Duration.parse(text).toNanos();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static long sumOfTerms(String text) {
    if (text.matches("0+(\\.0+)?")) {
      return 0;
    }
    long sum = 0;
    long lastUnit = Long.MAX_VALUE;
    Matcher term = TERM.matcher(text);
    for (int at = 0; at < text.length(); at = term.end()) {
      if (!term.region(at, text.length()).lookingAt()) {
        throw new IllegalArgumentException();
      }
      long unit = nanosIn(term.group(2));
      if (unit >= lastUnit) {
        throw new IllegalArgumentException();
      }
      lastUnit = unit;
      sum = Math.addExact(sum, times(term.group(1), unit));
    }
    return sum;
  }

  private static long nanosIn(String unit) {
    if (unit.equals("M")) {
      throw new IllegalArgumentException(); // Some mean minutes, and some months.
    }
    String lower = unit.toLowerCase(Locale.ROOT);
    String amount =
        switch (lower) {
          case "µs", "μs" -> "1us";
          case "msec", "msecs", "millis" -> "1ms";
          case "sec", "secs" -> "1s";
          case "hr", "hrs" -> "1h";
          case "w", "week", "weeks" -> "7d";
          default -> "1 " + lower;
        };
    return Duration.parse(amount).toNanoseconds();
  }

  private static long times(String number, long unit) {
    return new BigDecimal(number.replace("_", ""))
        .multiply(BigDecimal.valueOf(unit))
        .setScale(0, RoundingMode.HALF_UP)
        .longValueExact();
  }
}
