package io.tidemark.client.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Objects in static final fields. Code may compare them by identity, so they go by name. */
final class Constants {
  private static final ClassValue<Constants> INSTANCES =
      new ClassValue<>() {
        @Override
        protected Constants computeValue(Class<?> type) {
          Set<Class<?>> hosts = new LinkedHashSet<>(Classes.lineage(type));
          hosts.addAll(List.of(type.getInterfaces()));
          for (Class<?> c = type.getEnclosingClass(); c != null; c = c.getEnclosingClass()) {
            hosts.add(c);
          }
          hosts.removeIf(Classes::isPlatform);
          // A mutable constant that has equals is copied, so that callers do not share it.
          boolean byIdentity = !hasEquals(type);
          return new Constants(
              hosts,
              declared -> declared.isAssignableFrom(type),
              value -> value.getClass() == type && (byIdentity || Immutability.of(value)));
        }
      };

  private static final ClassValue<Constants> OPAQUE =
      new ClassValue<>() {
        @Override
        protected Constants computeValue(Class<?> host) {
          return new Constants(
              Set.of(host),
              declared -> declared.isInterface() || isOpaque(declared),
              value -> isOpaque(value.getClass()));
        }
      };

  private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
  private final Map<String, Object> values = new HashMap<>();

  private Constants(Set<Class<?>> hosts, Predicate<Class<?>> declared, Predicate<Object> wanted) {
    for (Class<?> host : hosts) {
      for (Field field : fieldsOf(host)) {
        int modifiers = field.getModifiers();
        if (Modifier.isStatic(modifiers)
            && Modifier.isFinal(modifiers)
            && declared.test(field.getType())
            && field.trySetAccessible()) {
          Object value = Classes.get(field, null);
          if (value != null
              && wanted.test(value)
              && values.putIfAbsent(field.getName(), value) == null) {
            names.putIfAbsent(value, field.getName());
          }
        }
      }
    }
  }

  /** The constants of exactly this class, in it, its supertypes or the class around it. */
  static Constants ofType(Class<?> type) {
    return INSTANCES.get(type);
  }

  /** The constants in this class that have no content to store. */
  static Constants opaqueIn(Class<?> host) {
    return OPAQUE.get(host);
  }

  /** Lambdas, sentinels and formatters can be stored by name and in no other way. */
  static boolean isOpaque(Class<?> type) {
    return (type.isHidden() && !Classes.isResource(type))
        || type == Object.class
        || type == DateTimeFormatter.class;
  }

  private static Field[] fieldsOf(Class<?> host) {
    try {
      return host.getDeclaredFields();
    } catch (LinkageError optionalLibraryIsAbsent) {
      return new Field[0];
    }
  }

  static boolean hasEquals(Class<?> type) {
    return Classes.lineage(type).stream()
        .anyMatch(c -> c != Object.class && Classes.declares(c, "equals", Object.class));
  }

  @Nullable String nameOf(Object value) {
    return names.isEmpty() ? null : names.get(value);
  }

  @Nullable Object named(String name) {
    return values.get(name);
  }
}
