package io.tidemark.client.codec;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Looks inside collections, wrappers and lazy holders without making them load anything. */
final class Containers {
  /** Containers that hold their elements themselves, so that iterating them is safe. */
  private static final List<Class<?>> SELF_CONTAINED =
      List.of(
          ArrayList.class,
          LinkedList.class,
          Vector.class,
          ArrayDeque.class,
          HashSet.class,
          TreeSet.class,
          HashMap.class,
          TreeMap.class,
          Hashtable.class,
          ConcurrentHashMap.class,
          EnumMap.class,
          EnumSet.class,
          CopyOnWriteArrayList.class);

  private static final ClassValue<Boolean> ITERABLE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
              && (Builtins.of(type) != null
                  || Immutability.isJdkContainer(type)
                  || Immutability.isGuavaContainer(type)
                  || SELF_CONTAINED.stream().anyMatch(base -> base.isAssignableFrom(type)));
        }
      };

  private Containers() {}

  static boolean isSafeToIterate(Class<?> type) {
    return ITERABLE.get(type);
  }

  /** A multimap as an ordinary map of ordinary collections. */
  static Map<Object, Object> collections(Object multimap) {
    Map<Object, Object> copy = new LinkedHashMap<>();
    Immutability.asMap(multimap)
        .forEach(
            (key, values) ->
                copy.put(
                    key,
                    values instanceof Set<?> set
                        ? new HashSet<>(set)
                        : new ArrayList<>((Collection<?>) values)));
    return copy;
  }

  /** Puts equal keys in the same places. If some have no equal, the order stays as it is. */
  static @Nullable Object[] inOrderOf(
      @Nullable Object[] model, @Nullable Object[] items, int stride) {
    Map<@Nullable Object, Integer> places = new HashMap<>();
    for (int i = 0; i < items.length; i += stride) {
      places.put(items[i], i);
    }
    @Nullable Object[] ordered = new Object[items.length];
    for (int i = 0; i < model.length; i += stride) {
      Integer place = places.remove(model[i]);
      if (place == null) {
        return items;
      }
      System.arraycopy(items, place, ordered, i, stride);
    }
    return ordered;
  }

  /** The content of something lazy, or null if it has not been loaded. */
  static @Nullable Object loaded(Object value) {
    Class<?> type = value.getClass();
    if (!isLazy(type)) {
      return value;
    }
    try {
      if (Classes.isHibernateProxy(type)) {
        Object target = type.getMethod("writeReplace").invoke(value);
        return target.getClass().isInstance(value) ? target : null;
      }
      if (!(Boolean) type.getMethod("wasInitialized").invoke(value)) {
        return null;
      }
    } catch (ReflectiveOperationException notHibernate) {
      return null;
    }
    if (value instanceof Map<?, ?> map) {
      return new LinkedHashMap<>(map);
    }
    return value instanceof Set<?> set
        ? new HashSet<>(set)
        : new ArrayList<>((Collection<?>) value);
  }

  /** What an unmodifiable or synchronised wrapper wraps. */
  static Object unwrap(Object value) {
    String name = value.getClass().getName();
    if (!name.startsWith(Collections.class.getName() + "$Unmodifiable")
        && !name.startsWith(Collections.class.getName() + "$Synchronized")) {
      return value;
    }
    SerialParts parts = SerialParts.of(value);
    if (parts == null || parts.held.isEmpty()) {
      return value;
    }
    Object wrapped = parts.held.get(0);
    // The stream hands over the serial form of List.of and its kin, which are safe to iterate.
    if (wrapped.getClass().getName().equals("java.util.CollSer")) {
      return value instanceof Map<?, ?> map
          ? Map.copyOf(map)
          : value instanceof Set<?> set ? Set.copyOf(set) : new ArrayList<>((Collection<?>) value);
    }
    return wrapped;
  }

  static boolean isLazy(Class<?> type) {
    return Classes.isHibernateProxy(type)
        || Classes.isA(type, "org.hibernate.collection.spi.PersistentCollection")
        || Classes.isA(type, "kotlin.Lazy");
  }

  static boolean promisesNoOrder(Object container) {
    Class<?> type = container.getClass();
    return type == HashSet.class
        || type == HashMap.class
        || type == ConcurrentHashMap.class
        || Immutability.isJdkContainer(type);
  }

  static boolean isInAccessOrder(Object container) {
    if (container.getClass() == LinkedHashMap.class) {
      return CollectionForms.isInAccessOrder((LinkedHashMap<?, ?>) container);
    }
    return false;
  }

  static @Nullable Object[] items(Object container) {
    return container instanceof Map<?, ?> map
        ? CollectionForms.keysAndValues(map)
        : ((Collection<?>) container).toArray();
  }

  static @Nullable Object order(Object container) {
    if (container instanceof SortedMap<?, ?> map) {
      return map.comparator();
    }
    return container instanceof SortedSet<?> set ? set.comparator() : null;
  }
}
