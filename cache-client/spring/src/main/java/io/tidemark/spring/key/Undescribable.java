package io.tidemark.spring.key;

/** Says that a part of a key has no text. It is expected, so it has no stack trace. */
final class Undescribable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Undescribable(Object part, String why) {
    super(part.getClass().getName() + " " + why, null, false, false);
  }

  /** The message of any other failure is left out, because it may quote the key. */
  static String reason(Object key, Throwable failure) {
    return failure instanceof Undescribable
        ? String.valueOf(failure.getMessage())
        : "%s threw %s when it was examined"
            .formatted(key.getClass().getName(), failure.getClass().getName());
  }
}
