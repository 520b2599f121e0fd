package io.tidemark.spring;

import io.tidemark.client.ValueCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.core.serializer.DefaultDeserializer;
import org.springframework.core.serializer.DefaultSerializer;

/** A value as bytes, from which each caller gets an object of its own. */
final class Frozen {
  private final ValueCodec<Object> codec;
  private final byte[] bytes;

  Frozen(ValueCodec<Object> codec, byte[] bytes) {
    this.codec = codec;
    this.bytes = bytes;
  }

  /** Java's serialization. It is given only bytes that it has written, and none from Redis. */
  static ValueCodec<Object> serialization(@Nullable ClassLoader classes) {
    return new ValueCodec<>() {
      @Override
      public byte[] encode(Object value) throws IOException {
        return new DefaultSerializer().serializeToByteArray(value);
      }

      @Override
      public Object decode(byte[] bytes) throws IOException {
        return new DefaultDeserializer(classes).deserializeFromByteArray(bytes);
      }
    };
  }

  Object thaw() {
    try {
      return codec.decode(bytes.clone());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the object that was frozen is still as it was then. */
  boolean matches(Object original) {
    try {
      return Arrays.equals(bytes, codec.encode(original));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      return false;
    }
  }
}
