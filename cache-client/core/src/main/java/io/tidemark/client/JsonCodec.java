package io.tidemark.client;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import io.tidemark.client.codec.Comparison;
import io.tidemark.client.codec.UnsupportedValueException;
import java.io.IOException;

/** JSON, read back as the declared type and never as a class that the bytes name. */
final class JsonCodec<V> implements ValueCodec<V> {
  /** The value has JSON, of this size, but another instance would not get the value from it. */
  static final class UnfaithfulException extends IOException {
    private static final long serialVersionUID = 1;

    final int size;

    UnfaithfulException(String message, int size) {
      super(message);
      this.size = size;
    }
  }

  private static final class NoClassNames extends PolymorphicTypeValidator.Base {
    private static final long serialVersionUID = 1;

    @Override
    public Validity validateSubClassName(MapperConfig<?> config, JavaType base, String name) {
      return Validity.DENIED;
    }
  }

  private static final String REMEDY = "Leave out objectMapper, or give this cache a ValueCodec";

  private final JavaType type;
  private final TypeShape shape;
  private final ObjectWriter writer;
  private final ObjectReader reader;

  /** {@code mapper} comes from {@link #harden}. */
  JsonCodec(JavaType type, ObjectMapper mapper) {
    this.type = type;
    this.shape = new TypeShape(type, mapper);
    this.writer = mapper.writerFor(type);
    this.reader = mapper.readerFor(type);
  }

  static ObjectMapper harden(ObjectMapper mapper) {
    return mapper.copy().deactivateDefaultTyping().setPolymorphicTypeValidator(new NoClassNames());
  }

  @Override
  public byte[] encode(V value) throws IOException {
    // Jackson would load whatever is lazy, and only that differs from itself.
    String lazy = Comparison.inBehaviour(value, value);
    if (lazy != null) {
      throw new UnsupportedValueException(
          "In a %s, value%s is loaded lazily or cannot be checked. %s"
              .formatted(type.toCanonical(), lazy, REMEDY));
    }
    byte[] json = writer.writeValueAsBytes(value);
    String difference;
    try {
      difference = Comparison.inBehaviour(value, decode(json));
    } catch (IOException e) {
      // Any other message may quote the value.
      String why =
          e instanceof InvalidDefinitionException definition
              ? definition.getOriginalMessage()
              : e.getClass().getName();
      throw new UnfaithfulException(
          "Jackson cannot read it back: %s. %s".formatted(why, REMEDY), json.length);
    }
    if (difference != null) {
      throw new UnfaithfulException(
          "as a %s, value%s would come back changed. %s"
              .formatted(type.toCanonical(), difference, REMEDY),
          json.length);
    }
    return json;
  }

  @Override
  public V decode(byte[] bytes) throws IOException {
    return reader.readValue(bytes);
  }

  @Override
  public String format() {
    return "json " + shape;
  }
}
