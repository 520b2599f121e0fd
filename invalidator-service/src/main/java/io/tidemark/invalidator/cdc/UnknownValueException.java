package io.tidemark.invalidator.cdc;

/**
 * A change record does not say what a column held. The message is safe to log: it has no row data.
 */
final class UnknownValueException extends Exception {
  private static final long serialVersionUID = 1;

  UnknownValueException(String why) {
    super(why, null, false, false);
  }
}
