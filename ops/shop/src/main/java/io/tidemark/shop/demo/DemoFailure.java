package io.tidemark.shop.demo;

/** The demo did not see what Tidemark promises. */
final class DemoFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  DemoFailure(String message) {
    super(message);
  }
}
