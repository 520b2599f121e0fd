package io.tidemark.publisher;

import org.jspecify.annotations.Nullable;

/**
 * Kafka did not acknowledge an event, or could not say which regions have it. It may have been
 * written all the same, and the message says whether it stays queued. Publishing it again is always
 * safe. The cause, if there is one, is Kafka's own exception.
 */
public final class PublishException extends RuntimeException {
  private static final long serialVersionUID = 1;

  PublishException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
