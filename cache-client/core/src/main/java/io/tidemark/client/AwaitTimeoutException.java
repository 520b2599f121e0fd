package io.tidemark.client;

/** An event had not reached this instance in the time allowed. It will still be applied. */
public final class AwaitTimeoutException extends RuntimeException {
  private static final long serialVersionUID = 1;

  AwaitTimeoutException(String message) {
    super(message);
  }
}
