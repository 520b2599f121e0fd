package io.tidemark.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.Collection;
import java.util.Currency;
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
    for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())
            && !(Modifier.isFinal(field.getModifiers())
                && field.trySetAccessible()
                && of(ReflectionUtils.getField(field, value), depth + 1))) {
          return false;
        }
      }
    }
    return true;
  }
}
