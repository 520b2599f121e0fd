package io.tidemark.bench.scenario;

/** A contender served a stale value or missed where it should hit, so its speed means nothing. */
public final class WrongResultException extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongResultException(String contender, String fault) {
    super(contender + " " + fault);
  }
}
