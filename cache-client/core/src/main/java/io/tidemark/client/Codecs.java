package io.tidemark.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.client.codec.ObjectCodec;
import io.tidemark.client.codec.UnsupportedValueException;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a codec by a value's declared type. Strings and bytes are stored as they are, and the
 * rest as objects, or as JSON if the application has given a mapper.
 */
final class Codecs {
  private static final class Text implements ValueCodec<String> {
    @Override
    public byte[] encode(String value) throws IOException {
      // Unlike getBytes, this refuses half a surrogate pair rather than writing '?'.
      ByteBuffer encoded;
      try {
        encoded = UTF_8.newEncoder().encode(CharBuffer.wrap(value.toCharArray()));
      } catch (CharacterCodingException e) {
        throw new UnsupportedValueException(
            "A java.lang.String holds half a surrogate pair, which UTF-8 cannot. Cut text between"
                + " code points, or declare the cache's values as CharSequence");
      }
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

  private static final class Declared implements ValueCodec<Object> {
    private final ObjectCodec codec = new ObjectCodec(List.of());
    private final JavaType type;
    private final Class<?> root;

    Declared(JavaType type) {
      this.type = type;
      this.root = MethodType.methodType(type.getRawClass()).wrap().returnType();
      codec.allow(type);
    }

    @Override
    public byte[] encode(Object value) throws IOException {
      if (!root.isInstance(value)) {
        throw new UnsupportedValueException(
            "A %s is not the %s that the cache declares. Declare a type that covers it"
                .formatted(value.getClass().getTypeName(), type.toCanonical()));
      }
      return codec.encode(value);
    }

    @Override
    public Object decode(byte[] bytes) throws IOException {
      Object value = codec.decode(bytes);
      if (!root.isInstance(value)) {
        throw new IOException(
            "it holds a %s, not a %s"
                .formatted(value.getClass().getTypeName(), type.toCanonical()));
      }
      return value;
    }

    @Override
    public String format() {
      return "objects " + describe(type);
    }
  }

  private Codecs() {}

  /** Unlike {@code toCanonical}, this keeps the type arguments of an array's elements. */
  private static String describe(JavaType type) {
    if (type.isArrayType()) {
      return describe(type.getContentType()) + "[]";
    }
    return type.getRawClass().getName()
        + type.getBindings().getTypeParameters().stream().map(Codecs::describe).toList();
  }

  @SuppressWarnings("unchecked")
  static <V> ValueCodec<V> forType(JavaType type, @Nullable ObjectMapper mapper) {
    if (type.hasRawClass(String.class)) {
      return (ValueCodec<V>) new Text();
    }
    if (type.hasRawClass(byte[].class)) {
      return (ValueCodec<V>) new Bytes();
    }
    return mapper == null ? (ValueCodec<V>) new Declared(type) : new JsonCodec<>(type, mapper);
  }
}
