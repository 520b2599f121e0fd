package io.tidemark.spring;

import io.tidemark.client.Integration;
import io.tidemark.client.ValueCodec;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * The types that this application has declared or cached. An entry names its type by a digest,
 * which is looked up here, so that no class is ever loaded by a name from Redis.
 */
final class ValueTypes {
  /** A type and its encoding. The id covers its name and the shape of its fields. */
  record Known(long id, Class<?> raw, ValueCodec<Object> codec) {}

  private static final int MAX_GENERIC_DEPTH = 8;
  private static final List<Class<?>> CONTAINERS = List.of(List.class, Set.class, Map.class);

  private final Integration integration;
  private final Map<String, Known> byName = new ConcurrentHashMap<>();
  private final Map<Long, Known> byId = new ConcurrentHashMap<>();

  ValueTypes(Integration integration) {
    this.integration = integration;
    CONTAINERS.forEach(this::of);
    Stream.of(
            String.class,
            byte[].class,
            Boolean.class,
            Integer.class,
            Long.class,
            Double.class,
            BigDecimal.class,
            UUID.class,
            Instant.class,
            LocalDate.class)
        .forEach(this::of);
  }

  Known of(Class<?> type) {
    return of(ResolvableType.forClass(type));
  }

  Known of(ResolvableType type) {
    ResolvableType resolved = resolve(type, 0);
    return byName.computeIfAbsent(resolved.toString(), name -> learn(name, resolved));
  }

  Known ofValue(Object value) {
    return of(
        CONTAINERS.stream()
            .filter(container -> container.isInstance(value))
            .findFirst()
            .orElse(
                value instanceof Enum<?> constant
                    ? constant.getDeclaringClass()
                    : value.getClass()));
  }

  @Nullable Known withId(long id) {
    return byId.get(id);
  }

  private Known learn(String name, ResolvableType type) {
    ValueCodec<Object> codec = codecFor(type);
    long id = ByteBuffer.wrap(CacheKeys.sha256(name + '\n' + codec.format())).getLong();
    Known known = new Known(id, type.toClass(), codec);
    byId.put(id, known);
    return known;
  }

  /** Values of a type that has no encoding stay in L1, like any others that cannot be encoded. */
  private ValueCodec<Object> codecFor(ResolvableType type) {
    try {
      return integration.codecFor(type.getType());
    } catch (IllegalArgumentException refusal) {
      return new ValueCodec<>() {
        @Override
        public byte[] encode(Object value) {
          throw refusal;
        }

        @Override
        public Object decode(byte[] bytes) {
          throw refusal;
        }
      };
    }
  }

  /** Jackson cannot see what a subclass has bound its parent's type variables to. */
  private static ResolvableType resolve(ResolvableType type, int depth) {
    if (!type.hasGenerics() || depth == MAX_GENERIC_DEPTH) {
      return ResolvableType.forClass(type.toClass());
    }
    return ResolvableType.forClassWithGenerics(
        type.toClass(),
        Stream.of(type.getGenerics())
            .map(generic -> resolve(generic, depth + 1))
            .toArray(ResolvableType[]::new));
  }
}
