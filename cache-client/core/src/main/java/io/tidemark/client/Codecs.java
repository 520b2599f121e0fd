package io.tidemark.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/** Chooses a codec by a value's declared type: strings and bytes as they are, the rest as JSON. */
final class Codecs {
  private static final class Text implements ValueCodec<String> {
    @Override
    public byte[] encode(String value) throws IOException {
      // Unlike getBytes, this refuses half a surrogate pair rather than writing '?'.
      ByteBuffer encoded = UTF_8.newEncoder().encode(CharBuffer.wrap(value.toCharArray()));
      byte[] bytes = new byte[encoded.remaining()];
      encoded.get(bytes);
      return bytes;
    }

    @Override
    public String decode(byte[] bytes) {
      return new String(bytes, UTF_8);
    }

    @Override
    public String format() {
      return "utf-8";
    }
  }

  private static final class Bytes implements ValueCodec<byte[]> {
    @Override
    public byte[] encode(byte[] value) {
      return value;
    }

    @Override
    public byte[] decode(byte[] bytes) {
      return bytes;
    }

    @Override
    public String format() {
      return "bytes";
    }
  }

  private Codecs() {}

  @SuppressWarnings("unchecked")
  static <V> ValueCodec<V> forType(JavaType type, ObjectMapper mapper) {
    if (type.hasRawClass(String.class)) {
      return (ValueCodec<V>) new Text();
    }
    return type.hasRawClass(byte[].class)
        ? (ValueCodec<V>) new Bytes()
        : new JsonCodec<>(type, mapper);
  }
}
