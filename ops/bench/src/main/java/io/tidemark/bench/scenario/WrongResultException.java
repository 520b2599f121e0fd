package io.tidemark.bench.scenario;

import java.util.concurrent.CompletionException;

/** A contender served a stale value or missed where it should hit, so its speed means nothing. */
public final class WrongResultException extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongResultException(String contender, String fault) {
    super(contender + " " + fault);
  }

  /** The wrong result that another thread found, or else {@code failure} as it is. */
  static RuntimeException orElse(CompletionException failure) {
    return failure.getCause() instanceof WrongResultException wrong ? wrong : failure;
  }
}
