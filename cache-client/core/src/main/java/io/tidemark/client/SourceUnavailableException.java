package io.tidemark.client;

/** A load timed out, or was refused because the source is failing or too many loads are waiting. */
public final class SourceUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SourceUnavailableException(String message) {
    super(message);
  }
}
