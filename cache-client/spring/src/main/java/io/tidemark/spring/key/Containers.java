package io.tidemark.spring.key;

import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/** Finds where a collection or a map means more, or less, than its elements. */
final class Containers {
  private Containers() {}

  /** Whether it is a list, set or map that is compared as the JDK's are. */
  static boolean isStandard(Object container, Walk walk) {
    if (KeyClass.isPlatform(container.getClass()) || Entities.isCollection(container)) {
      return true;
    }
    if (Detached.reachesUnloaded(container, walk)) {
      throw new Undescribable(container, "holds a relation that is not loaded");
    }
    if (container instanceof List<?> list) {
      List<?> plain = new ArrayList<>(list);
      List<?> rotated = new ArrayList<>(list);
      Collections.rotate(rotated, 1);
      return list.equals(plain) && list.equals(rotated) == plain.equals(rotated);
    }
    return container instanceof Set<?> set
        ? set.equals(new HashSet<>(set))
        : container instanceof Map<?, ?> map && map.equals(new HashMap<>(map));
  }

  /** Whether it adds fields to a JDK collection, which keeps the elements. */
  static boolean addsFields(Object container) {
    Class<?> base = container.getClass();
    if (KeyClass.isPlatform(base)) {
      return false;
    }
    while (!KeyClass.isPlatform(base)) {
      base = base.getSuperclass();
    }
    return base != Object.class && !Modifier.isAbstract(base.getModifiers());
  }

  /** Whether the caller chose the order of a set. A method may depend on it. */
  static boolean isOrdered(Set<?> set) {
    Spliterator<?> traits = set.spliterator();
    return traits.hasCharacteristics(Spliterator.SORTED)
        ? traits.getComparator() != null
        : traits.hasCharacteristics(Spliterator.ORDERED);
  }

  /** Whether a set is sorted in a way that may take unequal elements for the same. */
  static boolean mergesElements(Set<?> set) {
    Spliterator<?> traits = set.spliterator();
    if (set.isEmpty()
        || !(set instanceof SortedSet || traits.hasCharacteristics(Spliterator.SORTED))) {
      return false;
    }
    Comparator<?> order =
        set instanceof SortedSet<?> sorted ? sorted.comparator() : traits.getComparator();
    boolean natural =
        order == null
            || order.equals(Comparator.naturalOrder())
            || order.equals(Comparator.reverseOrder())
            || order.getClass().getName().equals("com.google.common.collect.NaturalOrdering");
    return !natural || !set.stream().allMatch(Containers::sortsAsItEquals);
  }

  /** Whether it is one of Guava's multisets that compare their elements with {@code equals}. */
  static boolean isMultiset(Collection<?> collection) {
    return collection
        .getClass()
        .getName()
        .matches("com\\.google\\.common\\.collect\\.(?!.*(Tree|Sorted))\\w*Multiset");
  }

  private static boolean sortsAsItEquals(@Nullable Object element) {
    return element != null
        && !(element instanceof BigDecimal)
        && !(element instanceof Calendar)
        && Single.of(element) != null;
  }
}
