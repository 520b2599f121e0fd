package io.tidemark.client.codec;

/**
 * Ends a write, and gathers the path to the offending object as it unwinds. It is unchecked because
 * the JDK's serialisation answers an {@code IOException} by writing that exception to the stream.
 */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_PATH = 120;

  private final String reason;
  private String path = "";

  /** {@code reason} continues the sentence "it is a Thread, which". */
  Refusal(Class<?> type, String reason) {
    super(null, null, false, false);
    this.reason = "is a " + type.getTypeName() + ", which " + reason;
  }

  Refusal under(String step) {
    if (path.length() < MAX_PATH) {
      path = step + path;
    } else if (!path.startsWith("..")) {
      path = ".." + path;
    }
    return this;
  }

  UnsupportedValueException in(Object root) {
    return new UnsupportedValueException(
        "In a %s, value%s %s".formatted(root.getClass().getTypeName(), path, reason));
  }
}
