package io.tidemark.client.codec;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Fills the sets and maps of one value as it is read.
 *
 * <p>In a cycle, a key may be added before its own fields are set, so such a table is filled again
 * at the end. And a few bytes can describe keys that take years to hash or to tell apart, so that
 * work is counted before it is done.
 */
final class HashTables {
  private static final long BASE_STEPS = 1 << 24;
  private static final int STEPS_PER_BYTE = 32;

  /** Collisions among fewer keys than this are not worth counting. */
  private static final int FEW = 32;

  private static final ClassValue<Boolean> CHECKABLE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isCheckable(type);
        }
      };

  @SuppressWarnings("ArrayRecordComponent")
  private record Table(Object container, @Nullable Object[] items) {}

  private final List<Table> unsettled = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> unchecked = new IdentityHashMap<>(2);
  private long steps;
  private boolean cyclic;

  HashTables(int bytes) {
    this.steps = BASE_STEPS + (long) STEPS_PER_BYTE * bytes;
  }

  /** From now on, an object that has been read may hold one that is not complete. */
  void noteCycle() {
    cyclic = true;
  }

  boolean sawCycle() {
    return cyclic;
  }

  /** {@code items} are a set's elements, or a map's keys and values in turn. */
  void fill(Object container, @Nullable Object[] items) throws MalformedException {
    if (!cyclic && insert(container, items) == items.length) {
      return;
    }
    unsettled.add(new Table(container, items));
    try {
      insert(container, items); // A constructor or a hook may look inside before the end.
    } catch (RuntimeException incompleteKey) {
      // It is filled again in settle, where a failure counts.
    }
  }

  void settle() throws MalformedException {
    for (Table table : unsettled) {
      (table.container instanceof Map<?, ?> map ? map.keySet() : (Set<?>) table.container).clear();
      insertAll(table.container, table.items);
    }
    for (Map.Entry<Object, Integer> table : unchecked.entrySet()) {
      check(table.getKey(), Math.max(table.getValue(), size(table.getKey())));
    }
  }

  Set<Object> immutableSet(@Nullable Object[] elements) throws MalformedException {
    chargeProbes(elements, 1);
    Set<Object> set = Set.of(elements);
    checkLater(set, 0);
    return set;
  }

  Map<Object, Object> immutableMap(@Nullable Object[] items) throws MalformedException {
    chargeProbes(items, 2);
    Map.Entry<?, ?>[] entries = new Map.Entry<?, ?>[items.length / 2];
    Arrays.setAll(entries, i -> Map.entry(items[2 * i], items[2 * i + 1]));
    Map<Object, Object> map = Map.ofEntries(entries);
    checkLater(map, 0);
    return map;
  }

  /**
   * If this is a table that cannot be filled again, it must find all its keys at the end, and no
   * fewer than {@code keys}.
   */
  void checkLater(@Nullable Object object, int keys) {
    if (cyclic && object != null && canCheck(object.getClass())) {
      unchecked.merge(object, keys, Math::max);
    }
  }

  static void check(Object table, int keys) throws MalformedException {
    if (findable(table) < keys) {
      throw new MalformedException(
          "a %s in a cycle is built before its keys are complete"
              .formatted(table.getClass().getName()));
    }
  }

  private static int size(Object table) {
    if (table instanceof Collection<?> keys) {
      return keys.size();
    }
    return (table instanceof Map<?, ?> map ? map : Immutability.asMap(table)).size();
  }

  private void insertAll(Object container, @Nullable Object[] items) throws MalformedException {
    if (insert(container, items) != items.length) {
      throw new MalformedException(
          "two keys of a " + container.getClass().getName() + " are equal");
    }
  }

  /** Returns how many of the items the container then holds. */
  @SuppressWarnings("unchecked")
  private int insert(Object container, @Nullable Object[] items) throws MalformedException {
    if (!(container instanceof SortedMap || container instanceof SortedSet)) {
      charge(items, container instanceof Map ? 2 : 1);
    }
    if (container instanceof Map) {
      Map<@Nullable Object, @Nullable Object> map = (Map<Object, Object>) container;
      for (int i = 0; i < items.length; i += 2) {
        map.put(items[i], items[i + 1]);
      }
      return 2 * map.size();
    }
    Set<@Nullable Object> set = (Set<Object>) container;
    for (Object item : items) {
      set.add(item);
    }
    return set.size();
  }

  /**
   * Counts the work of hashing every {@code stride}th item, and of comparing those that collide.
   */
  void charge(@Nullable Object[] items, int stride) throws MalformedException {
    int count = items.length / stride;
    long before = steps;
    for (int i = 0; i < count; i++) {
      charge(items[i * stride]);
    }
    if (count < FEW) {
      return;
    }
    long each = Math.max(1, (before - steps) / count);
    int[] hashes = hashes(items, stride);
    Arrays.sort(hashes);
    for (int i = 1, run = 0; i < count; i++) {
      run = hashes[i] == hashes[i - 1] ? run + 1 : 0;
      spend(run * each);
    }
  }

  /** Counts the parts that {@code hashCode} visits, if it is a collection's or a record's. */
  void charge(@Nullable Object key) throws MalformedException {
    spend(1);
    if (key == null || key instanceof String || key instanceof Number) {
      return;
    }
    if (key instanceof Record) {
      for (Field field : Layout.of(key.getClass()).fields) {
        charge(Classes.get(field, key));
      }
    } else if (key instanceof Optional<?> optional) {
      charge(optional.orElse(null));
    } else if (key instanceof Map.Entry<?, ?> entry) {
      charge(entry.getKey());
      charge(entry.getValue());
    } else if (key instanceof Collection || key instanceof Map) {
      for (Object part : partsOf(key)) {
        charge(part);
      }
    }
  }

  /** For an object that a hook may or may not hash. One that holds itself cannot be a key. */
  void chargeUnlessCyclic(@Nullable Object object) throws MalformedException {
    try {
      charge(object);
    } catch (StackOverflowError endless) {
      spend(BASE_STEPS / 64);
    }
  }

  /** Other collections may be lazy, and are left alone. */
  private @Nullable Object[] partsOf(Object container) throws MalformedException {
    Class<?> type = container.getClass();
    if (Layout.of(type).closed == null && !Containers.isSafeToIterate(type)) {
      return new Object[0];
    }
    try {
      // Collections.nCopies can be of any size in a few bytes.
      spend(container instanceof Collection<?> elements ? Math.max(0, elements.size()) : 0);
      return container instanceof Map<?, ?> map
          ? CollectionForms.keysAndValues(map)
          : ((Collection<?>) container).toArray();
    } catch (RuntimeException incomplete) {
      return new Object[0];
    }
  }

  /** {@code Set.of} and {@code Map.of} search onwards from a taken slot, in twice as many slots. */
  private void chargeProbes(@Nullable Object[] items, int stride) throws MalformedException {
    charge(items, stride);
    int slots = 2 * (items.length / stride);
    if (slots < 2 * FEW) {
      return;
    }
    BitSet taken = new BitSet(slots);
    for (int hash : hashes(items, stride)) {
      int home = Math.floorMod(hash, slots);
      int free = taken.nextClearBit(home);
      free = free < slots ? free : taken.nextClearBit(0);
      taken.set(free);
      spend(Math.floorMod(free - home, slots) / 16); // Unequal hashes are soon told apart.
    }
  }

  private static int[] hashes(@Nullable Object[] items, int stride) {
    int[] hashes = new int[items.length / stride];
    for (int i = 0; i < hashes.length; i++) {
      Object key = items[i * stride];
      hashes[i] = key == null ? 0 : key.hashCode();
    }
    return hashes;
  }

  private void spend(long cost) throws MalformedException {
    steps -= cost;
    if (steps < 0) {
      throw new MalformedException("the keys of its sets and maps take too long to hash");
    }
  }

  /** Whether its objects are hash tables that hold their keys themselves, with nothing lazy. */
  static boolean canCheck(Class<?> type) {
    return CHECKABLE.get(type);
  }

  private static boolean isCheckable(Class<?> type) {
    return HashMap.class.isAssignableFrom(type)
        || HashSet.class.isAssignableFrom(type)
        || Hashtable.class.isAssignableFrom(type)
        || ConcurrentHashMap.class.isAssignableFrom(type)
        || Classes.isA(type, "com.google.common.collect.AbstractMapBasedMultimap")
        || ((Immutability.isGuavaContainer(type) || Immutability.isJdkContainer(type))
            && !List.class.isAssignableFrom(type));
  }

  /** How many of its keys a table can find, counting those of a multimap's sets. */
  static int findable(Object table) {
    if (table instanceof Collection<?> keys) {
      return keys instanceof Set ? (int) keys.stream().filter(keys::contains).count() : keys.size();
    }
    if (table instanceof Map<?, ?> map) {
      return findable(map.keySet());
    }
    Map<?, ?> map = Immutability.asMap(table);
    return findable(map) + map.values().stream().mapToInt(HashTables::findable).sum();
  }
}
