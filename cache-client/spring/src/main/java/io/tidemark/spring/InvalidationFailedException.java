package io.tidemark.spring;

/** An eviction may not have reached other instances. The change that it follows is not undone. */
public final class InvalidationFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  InvalidationFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
