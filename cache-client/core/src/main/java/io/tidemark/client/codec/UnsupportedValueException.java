package io.tidemark.client.codec;

import java.io.IOException;

/** A value would not come back as it is. The message says where, why and what to do. */
public final class UnsupportedValueException extends IOException {
  private static final long serialVersionUID = 1;

  /** The message is logged, so it must hold none of the value's data. */
  public UnsupportedValueException(String message) {
    super(message);
  }
}
