package io.tidemark.client;

import com.fasterxml.jackson.core.TreeNode;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with what its JSON decodes to, field by field. {@code equals} would not do: many
 * classes lack it, or compare only an id. Transient fields are not state, and are left out.
 */
final class SameState {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> c = type; !isPlatform(c); c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
              if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                  && field.trySetAccessible()) {
                fields.add(field);
              }
            }
          }
          return fields;
        }
      };

  private final IdentityHashMap<Object, Object> compared = new IdentityHashMap<>();

  private final boolean ordered;

  private SameState(boolean ordered) {
    this.ordered = ordered;
  }

  /** Where the two first differ, such as {@code .prices[].due}; null if they do not. */
  static @Nullable String difference(Object value, @Nullable Object decoded) {
    return new SameState(true).compare(value, decoded);
  }

  /** The same for two loads, whose sets and maps need not iterate alike. */
  static @Nullable String differenceInContent(Object one, Object other) {
    return new SameState(false).compare(one, other);
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable String compare(@Nullable Object one, @Nullable Object other) {
    if (one == null || other == null || one instanceof Enum || one instanceof TreeNode) {
      return Objects.equals(one, other) ? null : "";
    }
    if (one instanceof Optional<?> a && other instanceof Optional<?> b) {
      return compare(a.orElse(null), b.orElse(null));
    }
    boolean sameClass = one.getClass() == other.getClass();
    boolean container = one instanceof Collection || one instanceof Map || one instanceof Object[];
    if (!container && (!sameClass || isPlatform(one.getClass()) || one.getClass().isArray())) {
      return sameClass && Objects.deepEquals(one, other) ? null : "";
    }
    if (compared.put(one, other) == other) {
      return null; // A back reference.
    }
    String inElements = container ? compareContainers(one, other) : null;
    return inElements != null || !sameClass ? inElements : compareFields(one, other);
  }

  /** One kind of list may come back as another, as long as it behaves the same. */
  private @Nullable String compareContainers(Object one, Object other) {
    if (!Objects.equals(order(one), order(other)) || one instanceof Set != other instanceof Set) {
      return "";
    }
    // A hash table's order depends on its capacity, and promises nothing.
    boolean hashSets = one.getClass() == HashSet.class && other.getClass() == HashSet.class;
    if (hashSets || (!ordered && one instanceof Set && one.equals(other))) {
      Map<Object, Object> twins = new HashMap<>();
      ((Set<?>) other).forEach(element -> twins.put(element, element));
      return compareInOrderOf((Set<?>) one, (Set<?>) one, twins);
    }
    if (one instanceof Map<?, ?> a && other instanceof Map<?, ?> b) {
      boolean hashMaps =
          a.getClass() == b.getClass()
              && (a.getClass() == HashMap.class || a instanceof ConcurrentHashMap);
      if (hashMaps || (!ordered && a.keySet().equals(b.keySet()))) {
        return compareInOrderOf(a.keySet(), a.values(), b);
      }
      String inKeys = compareElements(a.keySet(), b.keySet());
      return inKeys != null ? inKeys : compareElements(a.values(), b.values());
    }
    if (one instanceof Object[] a && other instanceof Object[] b) {
      return compareElements(Arrays.asList(a), Arrays.asList(b));
    }
    return one instanceof Collection<?> a && other instanceof Collection<?> b
        ? compareElements(a, b)
        : "";
  }

  private @Nullable String compareInOrderOf(Set<?> keys, Collection<?> values, Map<?, ?> other) {
    return keys.equals(other.keySet())
        ? compareElements(values, keys.stream().map(other::get).toList())
        : "";
  }

  private @Nullable String compareElements(Collection<?> one, Collection<?> other) {
    if (one.size() != other.size()) {
      return "";
    }
    Iterator<?> others = other.iterator();
    for (Object element : one) {
      String difference = compare(element, others.next());
      if (difference != null) {
        return "[]" + difference;
      }
    }
    return null;
  }

  private @Nullable String compareFields(Object one, Object other) {
    for (Field field : FIELDS.get(one.getClass())) {
      try {
        String difference = compare(field.get(one), field.get(other));
        if (difference != null) {
          return '.' + field.getName() + difference;
        }
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    return null;
  }

  private static @Nullable Object order(Object container) {
    if (container instanceof SortedMap<?, ?> map) {
      return map.comparator();
    }
    return container instanceof SortedSet<?> set ? set.comparator() : null;
  }

  private static boolean isPlatform(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }
}
