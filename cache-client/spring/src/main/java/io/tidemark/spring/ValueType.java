package io.tidemark.spring;

import com.dynatrace.hash4j.hashing.Hashing;
import io.tidemark.client.codec.ObjectCodec;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The type of value that a method declares, generics included. */
final class ValueType {
  /** For callers of {@code Cache}, who take whatever is there. */
  static final ValueType ANY =
      new ValueType(Stored.UNDECLARED, ResolvableType.forClass(Object.class));

  private static final int MAX_GENERIC_DEPTH = 8;

  /** The same in every instance. */
  final long id;

  private final ResolvableType type;
  private final boolean nullable;

  private ValueType(long id, ResolvableType type) {
    this.id = id;
    this.type = type;
    this.nullable = !type.toClass().isPrimitive() || type.toClass() == void.class;
  }

  /** Also lets the codec read the type's classes before this instance has cached any. */
  static ValueType declare(ResolvableType declared, ObjectCodec codec) {
    ResolvableType type = resolve(declared, 0);
    codec.allow(type.getType());
    return new ValueType(Hashing.xxh3_64().hashCharsToLong(type.toString()), type);
  }

  /** Whether the method could have returned this value, which another may have cached. */
  boolean fits(Stored stored) {
    return stored.value == null ? nullable : stored.type == id || conforms(stored.value, type, 0);
  }

  private static boolean conforms(@Nullable Object value, ResolvableType type, int depth) {
    if (value == null || depth > MAX_GENERIC_DEPTH) {
      return true;
    }
    if (!ClassUtils.isAssignableValue(type.toClass(), value)) {
      return false;
    }
    // Hibernate's collections load when they are looked into.
    if (!type.hasGenerics() || value.getClass().getName().startsWith("org.hibernate.")) {
      return true;
    }
    if (value instanceof Map<?, ?> map) {
      return allConform(map.keySet(), type.asMap().getGeneric(0), depth)
          && allConform(map.values(), type.asMap().getGeneric(1), depth);
    }
    if (value instanceof Iterable<?> elements) {
      return allConform(elements, type.as(Iterable.class).getGeneric(), depth);
    }
    if (value instanceof Optional<?> optional) {
      return conforms(optional.orElse(null), type.getGeneric(), depth + 1);
    }
    return genericFields(type.toClass()).stream()
        .allMatch(
            field ->
                conforms(
                    ReflectionUtils.getField(field, value),
                    ResolvableType.forField(field, type),
                    depth + 1));
  }

  private static boolean allConform(Iterable<?> values, ResolvableType type, int depth) {
    for (Object value : values) {
      if (!conforms(value, type, depth + 1)) {
        return false;
      }
    }
    return true;
  }

  private static Collection<Field> genericFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    ReflectionUtils.doWithFields(
        type,
        fields::add,
        field ->
            !Modifier.isStatic(field.getModifiers())
                && !(field.getGenericType() instanceof Class)
                && field.trySetAccessible());
    return fields;
  }

  /** Spells out what a subclass has bound its parent's type variables to. */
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
