package io.tidemark.invalidator.config;

/** What is wrong with the configuration, in words that are safe to print. */
final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1;

  Mistake(String what) {
    super(what, null, false, false);
  }
}
