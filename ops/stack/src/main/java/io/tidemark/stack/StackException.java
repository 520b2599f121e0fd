package io.tidemark.stack;

/** A server could not be started or controlled. The message is written for a person to act on. */
public final class StackException extends RuntimeException {
  private static final long serialVersionUID = 1;

  StackException(String message) {
    super(message);
  }

  StackException(String message, Throwable cause) {
    super(message, cause);
  }

  static StackException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new StackException("interrupted", cause);
  }
}
