package io.tidemark.client;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;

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

  private final JavaType type;
  private final TypeShape shape;
  private final ObjectWriter writer;
  private final ObjectReader reader;

  /** {@code mapper} comes from one of the methods below. */
  JsonCodec(JavaType type, ObjectMapper mapper) {
    this.type = type;
    this.shape = new TypeShape(type, mapper);
    this.writer = mapper.writerFor(type);
    this.reader = mapper.readerFor(type);
  }

  /** Writes fields, not getters: a cache has to bring back an object's state, and only that. */
  static ObjectMapper defaultMapper() {
    return harden(
        JsonMapper.builder()
            .addModules(new Jdk8Module(), new JavaTimeModule())
            .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
            .addModule(exactTimestamps())
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .visibility(PropertyAccessor.GETTER, Visibility.NONE)
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .visibility(PropertyAccessor.SETTER, Visibility.NONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build());
  }

  /** Jackson would keep only the milliseconds of what a JDBC driver returns. */
  private static SimpleModule exactTimestamps() {
    StdConverter<Timestamp, Instant> out =
        new StdConverter<>() {
          @Override
          public Instant convert(Timestamp time) {
            return time.toInstant();
          }
        };
    StdConverter<Instant, Timestamp> in =
        new StdConverter<>() {
          @Override
          public Timestamp convert(Instant time) {
            return Timestamp.from(time);
          }
        };
    return new SimpleModule("timestamps")
        .addSerializer(Timestamp.class, new StdDelegatingSerializer(out))
        .addDeserializer(Timestamp.class, new StdDelegatingDeserializer<>(in));
  }

  static ObjectMapper harden(ObjectMapper mapper) {
    return mapper.copy().deactivateDefaultTyping().setPolymorphicTypeValidator(new NoClassNames());
  }

  @Override
  public byte[] encode(V value) throws IOException {
    byte[] json = writer.writeValueAsBytes(value);
    String difference;
    try {
      difference = SameState.difference(value, decode(json));
    } catch (IOException e) {
      throw new UnfaithfulException("Jackson cannot read it back: " + e.getMessage(), json.length);
    }
    if (difference != null) {
      throw new UnfaithfulException(
          "as a %s, value%s would come back changed".formatted(type.toCanonical(), difference),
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
