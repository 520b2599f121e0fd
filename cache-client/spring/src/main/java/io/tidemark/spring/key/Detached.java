package io.tidemark.spring.key;

import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Makes a key safe to call {@code equals} and {@code toString} on. If it reaches anything that
 * Hibernate has not loaded, it is copied: a proxy becomes an entity that has only its id, and a
 * collection becomes one that throws when it is used.
 */
final class Detached {
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();

  private Detached() {}

  static Object of(Object value, Walk walk) {
    return reachesUnloaded(value, walk) ? new Detached().copy(value) : value;
  }

  static boolean reachesUnloaded(Object root, Walk walk) {
    if (!Entities.hasHibernate()) {
      return false;
    }
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> waiting = new ArrayDeque<>(List.of(root));
    boolean found = false;
    // It goes on after a find, so that the walk's limit bounds the copy too.
    while (!waiting.isEmpty()) {
      Object value = waiting.remove();
      walk.step(root);
      if (Entities.isUnloaded(value)) {
        found = true;
        continue;
      }
      for (Object part : parts(Entities.unwrap(value))) {
        if (part != null && hasParts(part) && seen.add(part)) {
          waiting.add(part);
        }
      }
    }
    walk.metUnloaded |= found;
    return found;
  }

  /** Beans and the like are not entered: no key's {@code equals} looks inside them. */
  private static boolean hasParts(Object value) {
    if (isContainer(value) || Entities.isProxy(value)) {
      return true;
    }
    if (value instanceof Enum || KeyClass.isPlatform(value.getClass())) {
      return false;
    }
    KeyClass type = KeyClass.of(value);
    return type.isOpen
        && (type.hasEquals
            || type.hasToString
            || !Entities.ids(type.type).isEmpty()
            || Entities.isEmbeddable(type.type));
  }

  private static boolean isContainer(Object value) {
    return value instanceof Collection
        || value instanceof Map
        || value instanceof Optional
        || value instanceof Object[]
        || (value instanceof Map.Entry && KeyClass.isPlatform(value.getClass()));
  }

  private static List<@Nullable Object> parts(Object value) {
    List<@Nullable Object> parts = new ArrayList<>();
    if (value instanceof Collection<?> elements) {
      parts.addAll(elements);
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, mapped) -> Collections.addAll(parts, key, mapped));
    } else if (value instanceof Optional<?> optional) {
      parts.add(optional.orElse(null));
    } else if (value instanceof Object[] array) {
      Collections.addAll(parts, array);
    } else if (value instanceof Map.Entry<?, ?> entry && isContainer(entry)) {
      Collections.addAll(parts, entry.getKey(), entry.getValue());
    } else {
      KeyClass.of(value).fields.forEach(field -> parts.add(KeyClass.read(field, value)));
    }
    return parts;
  }

  private Object copy(Object given) {
    if (Entities.isUnloaded(given)) {
      return Entities.isProxy(given) ? Entities.unwrap(given) : unusable(given);
    }
    Object value = Entities.unwrap(given);
    Object copy = copies.get(value);
    if (copy == null) {
      copy = isContainer(value) ? copyContainer(value) : copyObject(value);
      copies.put(value, copy);
    }
    return copy;
  }

  private @Nullable Object copyPart(@Nullable Object part) {
    return part != null && hasParts(part) ? copy(part) : part;
  }

  @SuppressWarnings("ReferenceEquality")
  private Object copyContainer(Object value) {
    List<@Nullable Object> parts = parts(value);
    boolean changed = false;
    for (int i = 0; i < parts.size(); i++) {
      Object copy = copyPart(parts.get(i));
      changed |= parts.set(i, copy) != copy;
    }
    if (!changed) {
      return value;
    }
    if (value instanceof Map) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int i = 0; i < parts.size(); i += 2) {
        map.put(parts.get(i), parts.get(i + 1));
      }
      return map;
    }
    if (value instanceof Object[] array) {
      return Arrays.copyOf(parts.toArray(), array.length, array.getClass());
    }
    if (value instanceof Optional) {
      return Optional.ofNullable(parts.get(0));
    }
    if (value instanceof Map.Entry) {
      return new AbstractMap.SimpleImmutableEntry<>(parts.get(0), parts.get(1));
    }
    return value instanceof Set ? new LinkedHashSet<>(parts) : parts;
  }

  private Object copyObject(Object value) {
    KeyClass type = KeyClass.of(value);
    if (type.type.isRecord()) {
      Map<Field, @Nullable Object> values = new HashMap<>();
      type.fields.forEach(field -> values.put(field, copyPart(KeyClass.read(field, value))));
      return type.build(values);
    }
    Object copy = type.blank();
    copies.put(value, copy);
    // Single values come first, because a set in a cycle hashes the copy before it is complete.
    for (boolean deep : new boolean[] {false, true}) {
      for (Field field : type.fields) {
        Object part = KeyClass.read(field, value);
        if (part != null && hasParts(part) == deep) {
          ReflectionUtils.setField(field, copy, copyPart(part));
        }
      }
    }
    return copy;
  }

  private static Object unusable(Object collection) {
    return Proxy.newProxyInstance(
        Detached.class.getClassLoader(),
        Stream.of(ClassUtils.getAllInterfaces(collection))
            .filter(KeyClass::isPlatform)
            .toArray(Class<?>[]::new),
        (proxy, method, arguments) -> {
          throw new Undescribable(collection, "is not loaded");
        });
  }
}
