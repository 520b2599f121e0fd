package io.tidemark.client;

import java.io.IOException;

/**
 * Turns values into the bytes that Redis holds, and back. Either method may throw: a value that
 * cannot be encoded stays in L1, and bytes that cannot be decoded are a miss.
 */
public interface ValueCodec<V> {
  byte[] encode(V value) throws IOException;

  V decode(byte[] bytes) throws IOException;

  /** Names the encoding. An entry written under another name is a miss, and is not decoded. */
  default String format() {
    return "custom";
  }
}
