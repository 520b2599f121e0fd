package io.tidemark.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Whether callers can safely share a value. In doubt, they cannot. */
final class Immutability {
  private static final int MAX_DEPTH = 32;

  private static final Set<Class<?>> VALUES =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class,
          URI.class,
          Locale.class,
          Currency.class);

  /** A class's state, if all of it is final and can be read. */
  private static final ClassValue<Optional<List<Field>>> FINAL_FIELDS =
      new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          ReflectionUtils.doWithFields(
              type, fields::add, field -> !Modifier.isStatic(field.getModifiers()));
          boolean fixed =
              fields.stream()
                  .allMatch(
                      field -> Modifier.isFinal(field.getModifiers()) && field.trySetAccessible());
          return fixed ? Optional.of(fields) : Optional.empty();
        }
      };

  private Immutability() {}

  static boolean of(Object value) {
    return of(value, 0);
  }

  private static boolean of(@Nullable Object value, int depth) {
    if (value == null
        || value instanceof Enum
        || VALUES.contains(value.getClass())
        || value.getClass().getName().startsWith("java.time.")) {
      return true;
    }
    if (depth == MAX_DEPTH || value.getClass().isArray()) {
      return false;
    }
    if (value instanceof Optional<?> optional) {
      return of(optional.orElse(null), depth + 1);
    }
    // What List.of and its kin return.
    if (value.getClass().getName().startsWith("java.util.ImmutableCollections")) {
      Stream<?> parts =
          value instanceof Map<?, ?> map
              ? Stream.concat(map.keySet().stream(), map.values().stream())
              : ((Collection<?>) value).stream();
      return parts.allMatch(part -> of(part, depth + 1));
    }
    return fieldsAreImmutable(value, depth);
  }

  private static boolean fieldsAreImmutable(Object value, int depth) {
    Optional<List<Field>> fields = FINAL_FIELDS.get(value.getClass());
    return fields.isPresent()
        && fields.get().stream()
            .allMatch(field -> of(ReflectionUtils.getField(field, value), depth + 1));
  }
}
