package io.tidemark.protocol;

/** Bytes from Redis that this version of Tidemark did not write, or that were damaged. */
public final class FormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  FormatException(String message) {
    super(message);
  }

  static void checkVersion(String what, byte found, byte expected) {
    if (found != expected) {
      throw new FormatException(what + " has format version " + found + ", not " + expected);
    }
  }
}
