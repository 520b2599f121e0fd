package io.tidemark.client.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Compares two values field by field, and says where they first differ, such as {@code
 * .prices[].due}. {@code equals} would not do: many classes lack it, or compare only an id. It
 * loads nothing lazy.
 */
public final class Comparison {
  private static final String SAME_PLACE = "";

  private final IdentityHashMap<Object, List<Object>> compared = new IdentityHashMap<>(8);
  private final boolean strict;

  private Comparison(boolean strict) {
    this.strict = strict;
  }

  /**
   * Null only if the copy surely behaves like the value, except that one ordinary list, set or map
   * may stand for another. Whatever is lazy differs, even from itself.
   */
  public static @Nullable String inBehaviour(Object value, @Nullable Object copy) {
    return new Comparison(true).start(value, copy);
  }

  /**
   * Null if they hold the same data. Sets and maps need not iterate alike, and transient fields and
   * whatever has not been loaded are left out.
   */
  public static @Nullable String inContent(@Nullable Object one, @Nullable Object other) {
    return new Comparison(false).start(one, other);
  }

  private @Nullable String start(@Nullable Object one, @Nullable Object other) {
    try {
      return compare(one, other);
    } catch (StackOverflowError tooDeep) {
      return SAME_PLACE;
    }
  }

  private @Nullable String compare(@Nullable Object one, @Nullable Object other) {
    if (one == null || other == null || (one == other && !strict)) {
      return verdict(one == other);
    }
    Class<?> type = one.getClass();
    Kind builtin = Builtins.of(type);
    if (one instanceof String
        || one instanceof Enum
        || (builtin != null && isValue(one, builtin))) {
      return verdict(type == other.getClass() && Objects.deepEquals(one, other));
    }
    if (!isNewPair(one, other)) {
      return null;
    }
    if (Containers.isLazy(type) || Containers.isLazy(other.getClass())) {
      return strict ? SAME_PLACE : compareLazy(one, other);
    }
    Object a = Containers.unwrap(one);
    Object b = Containers.unwrap(other);
    if (a != one || b != other) {
      return compare(a, b);
    }
    if (Containers.isSafeToIterate(type) && Containers.isSafeToIterate(other.getClass())) {
      return compareContainers(one, other);
    }
    if (one instanceof Map.Entry<?, ?> x && other instanceof Map.Entry<?, ?> y && builtin != null) {
      return compareAll(
          new Object[] {x.getKey(), x.getValue()}, new Object[] {y.getKey(), y.getValue()});
    }
    return type == other.getClass() ? compareObjects(one, other) : SAME_PLACE;
  }

  private @Nullable String compareObjects(Object one, Object other) {
    Class<?> type = one.getClass();
    if (one instanceof Object[] elements) {
      return compareAll(elements, (Object[]) other);
    }
    if (one instanceof Optional<?> optional) {
      return compare(optional.orElse(null), ((Optional<?>) other).orElse(null));
    }
    if (Proxy.isProxyClass(type) || type.isHidden() || Classes.isResource(type)) {
      return verdict(one == other || (type.isHidden() && !strict));
    }
    if (strict && one != other && isSingleton(one)) {
      return SAME_PLACE;
    }
    Layout layout = Layout.of(type);
    if (layout.unreachable) {
      return verdict(one.equals(other) || (type == Object.class && !strict));
    }
    // Guava and protobuf keep their data in transient fields, and memos in ordinary ones.
    boolean hooked = layout.streams || layout.writeReplace != null;
    if (layout.closed != null || (hooked && layout.watched.isEmpty()) || isMessage(type)) {
      String difference = compareSerialised(one, other);
      if (difference != null || isMessage(type)) {
        return difference;
      }
    }
    return compareFields(layout, one, other);
  }

  private @Nullable String compareSerialised(Object one, Object other) {
    Class<?> type = one.getClass();
    if (isMessage(type) || (Immutability.of(one) && Classes.isPlatform(type))) {
      return verdict(one.equals(other));
    }
    if (Classes.isA(type, "com.google.common.collect.AbstractMapBasedMultimap") && !strict) {
      return compare(Containers.collections(one), Containers.collections(other));
    }
    SerialParts a = SerialParts.of(one);
    SerialParts b = SerialParts.of(other);
    return a == null || b == null || !Arrays.equals(a.ownBytes(), b.ownBytes())
        ? SAME_PLACE
        : compareAll(a.held.toArray(), b.held.toArray());
  }

  private @Nullable String compareFields(Layout layout, Object one, Object other) {
    for (Field field : layout.fields) {
      // A class with a stream hook may keep its data in transient fields.
      if (!strict && Layout.isTransient(field) && !Layout.declaresStreamHook(one.getClass())) {
        continue;
      }
      Object a = Classes.get(field, one);
      Object b = Classes.get(field, other);
      String difference = compare(a, b);
      if (difference != null
          && !(FieldsForm.mayMemoiseHash(field)
              && one.hashCode() == other.hashCode()
              && isHash(one, field))) {
        return '.' + field.getName() + difference;
      }
    }
    return null;
  }

  private static boolean isHash(Object owner, Field field) {
    return Objects.equals(Classes.get(field, owner), owner.hashCode());
  }

  private @Nullable String compareContainers(Object one, Object other) {
    boolean sameClass = one.getClass() == other.getClass();
    if (one instanceof Map != other instanceof Map
        || one instanceof Set != other instanceof Set
        || (!sameClass && !(isOrdinary(one) && isOrdinary(other)))
        || (strict && Containers.isInAccessOrder(one) != Containers.isInAccessOrder(other))
        || compare(Containers.order(one), Containers.order(other)) != null) {
      return SAME_PLACE;
    }
    int stride = one instanceof Map ? 2 : 1;
    @Nullable Object[] a = Containers.items(one);
    @Nullable Object[] b = Containers.items(other);
    boolean keyed = one instanceof Map || one instanceof Set;
    if (keyed && a.length == b.length && (!strict || Containers.promisesNoOrder(one))) {
      b = Containers.inOrderOf(a, b, stride);
    }
    String difference = compareAll(a, b);
    return difference != null || !sameClass || Classes.isGuavaCollection(one.getClass())
        ? difference
        : compareFields(Layout.of(one.getClass()), one, other);
  }

  private @Nullable String compareAll(@Nullable Object[] one, @Nullable Object[] other) {
    if (one.length != other.length) {
      return SAME_PLACE;
    }
    for (int i = 0; i < one.length; i++) {
      String difference = compare(one[i], other[i]);
      if (difference != null) {
        return "[]" + difference;
      }
    }
    return null;
  }

  /** Hibernate's collections are compared if both are loaded. Anything else lazy is left out. */
  private @Nullable String compareLazy(Object one, Object other) {
    Object a = Containers.loaded(one);
    Object b = Containers.loaded(other);
    return a == null || b == null ? null : compare(a, b);
  }

  private boolean isNewPair(Object one, Object other) {
    List<Object> partners = compared.computeIfAbsent(one, first -> new ArrayList<>(1));
    // Only the latest few: a shared constant may be paired with very many copies.
    for (int i = partners.size() - 1; i >= Math.max(0, partners.size() - 16); i--) {
      if (partners.get(i) == other) {
        return false;
      }
    }
    return partners.add(other);
  }

  private static boolean isValue(Object value, Kind builtin) {
    return !(value instanceof Collection
        || value instanceof Map
        || value instanceof Map.Entry
        || value instanceof Optional
        || builtin.type == Object[].class);
  }

  private static boolean isMessage(Class<?> type) {
    return Classes.isA(type, "com.google.protobuf.MessageLite")
        || Classes.isA(type, "com.google.protobuf.ByteString");
  }

  private static boolean isSingleton(Object value) {
    Class<?> type = value.getClass();
    return !Classes.isPlatform(type)
        && Constants.ofType(type).nameOf(value) != null
        && !Constants.hasEquals(type);
  }

  /** Whether its elements and their order are all that there is to it. */
  private boolean isOrdinary(Object container) {
    Class<?> type = container.getClass();
    return (Classes.isPlatform(type) || Classes.isGuavaCollection(type))
        && !(strict && (container instanceof SortedSet || container instanceof SortedMap))
        && !(strict && container instanceof Hashtable);
  }

  private static @Nullable String verdict(boolean same) {
    return same ? null : SAME_PLACE;
  }
}
