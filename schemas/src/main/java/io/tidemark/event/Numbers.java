package io.tidemark.event;

import io.tidemark.Text;
import java.math.BigDecimal;

/** The text that a JSON number stands for when it is used as a tag, a key or a cache name. */
final class Numbers {
  /** From here on, several integers share one double. */
  private static final BigDecimal FIRST_INEXACT = BigDecimal.valueOf(1L << 53);

  /** Parsing takes time that grows with the square of the length. */
  private static final int MAX_FLOAT_CHARS = 1000;

  private Numbers() {}

  /** An integer of any size is its digits. */
  static String integerText(String literal) {
    return literal.equals("-0") ? "0" : literal;
  }

  /**
   * Languages with only doubles write 42 as {@code 42.0} and 1000 as {@code 1e3}.
   *
   * @throws IllegalArgumentException unless {@code literal} can only mean one integer
   */
  static String floatText(String literal) {
    if (literal.length() > MAX_FLOAT_CHARS) {
      throw refusal(literal, "is too long");
    }
    BigDecimal number;
    try {
      number = new BigDecimal(literal).stripTrailingZeros();
    } catch (NumberFormatException | ArithmeticException e) {
      throw refusal(literal, "is out of range");
    }
    if (number.scale() > 0) {
      throw refusal(literal, "has a fraction, which languages print in different ways");
    }
    if (number.abs().compareTo(FIRST_INEXACT) >= 0) {
      throw refusal(literal, "is floating-point and at least 2^53, so it may have been rounded");
    }
    return number.toPlainString();
  }

  private static IllegalArgumentException refusal(String literal, String why) {
    return new IllegalArgumentException(
        "the number " + Text.quote(literal) + " " + why + "; send a string");
  }
}
