package io.tidemark.client.codec;

import java.io.IOException;

/** Bytes name a class that this codec has not met, or has met with other fields. */
public final class UnknownClassException extends IOException {
  private static final long serialVersionUID = 1;

  UnknownClassException(long digest) {
    super(
        "it holds a class that has changed, or that this instance has neither declared nor cached"
            + " yet (digest %016x)".formatted(digest));
  }
}
