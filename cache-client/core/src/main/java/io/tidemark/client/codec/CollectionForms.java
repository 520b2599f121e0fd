package io.tidemark.client.codec;

import java.io.IOException;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The forms of the JDK's common collections. Wrappers such as {@code unmodifiableList} are not
 * here: iterating one could load a lazy collection, and would lose the kind of what it wraps.
 */
@SuppressWarnings({"JdkObsolete", "NonApiType"})
final class CollectionForms {
  private static final Builtins.Writer<Collection<?>> ELEMENTS =
      (graph, collection) -> graph.writeAll(collection.toArray());
  private static final Builtins.Writer<Map<?, ?>> ENTRIES =
      (graph, map) -> graph.writeAll(keysAndValues(map));

  private CollectionForms() {}

  static void addTo(Builtins table) {
    addMutable(table);
    addSorted(table);
    addImmutable(table);
    addViews(table);
  }

  static @Nullable Object[] keysAndValues(Map<?, ?> map) {
    List<@Nullable Object> items = new ArrayList<>(2 * map.size());
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      items.add(entry.getKey());
      items.add(entry.getValue());
    }
    return items.toArray();
  }

  /** The map does not say, and asking it for a key would change it, so an empty clone is asked. */
  @SuppressWarnings("unchecked")
  static boolean isInAccessOrder(LinkedHashMap<?, ?> map) {
    Map<Object, Object> clone = (Map<Object, Object>) map.clone();
    clone.clear();
    clone.put(0, 0);
    clone.put(1, 1);
    clone.put(0, 2);
    return clone.keySet().iterator().next().equals(1);
  }

  private static void addMutable(Builtins table) {
    table.object(ArrayList.class, ELEMENTS, list(ArrayList::new));
    table.object(LinkedList.class, ELEMENTS, list(size -> new LinkedList<>()));
    table.object(HashSet.class, ELEMENTS, filled(size -> new HashSet<>(capacity(size))));
    table.object(
        LinkedHashSet.class, ELEMENTS, filled(size -> new LinkedHashSet<>(capacity(size))));
    table.object(HashMap.class, ENTRIES, filled(items -> new HashMap<>(capacity(items / 2))));
    table.object(ConcurrentHashMap.class, ENTRIES, filled(items -> new ConcurrentHashMap<>()));
    table.<LinkedHashMap<?, ?>>object(
        LinkedHashMap.class,
        (graph, map) -> {
          graph.out.writeBoolean(isInAccessOrder(map));
          ENTRIES.write(graph, map);
        },
        (graph, handle) -> {
          boolean accessOrder = graph.in.readBoolean();
          return filled(items -> new LinkedHashMap<>(capacity(items / 2), 0.75f, accessOrder))
              .read(graph, handle);
        });
  }

  private static void addSorted(Builtins table) {
    table.<TreeSet<?>>object(
        TreeSet.class,
        (graph, set) -> writeSorted(graph, set.comparator(), set.toArray()),
        (graph, handle) -> {
          Comparator<Object> order = readOrder(graph);
          return filled(size -> new TreeSet<>(order)).read(graph, handle);
        });
    table.<TreeMap<?, ?>>object(
        TreeMap.class,
        (graph, map) -> writeSorted(graph, map.comparator(), keysAndValues(map)),
        (graph, handle) -> {
          Comparator<Object> order = readOrder(graph);
          return filled(items -> new TreeMap<>(order)).read(graph, handle);
        });
  }

  private static void writeSorted(
      GraphWriter graph, @Nullable Comparator<?> order, @Nullable Object[] items)
      throws IOException, ReflectiveOperationException {
    Object first = items.length == 0 ? null : items[0];
    if (order != null && first != null) {
      graph.lookForConstantsIn(first.getClass());
    }
    try {
      graph.write(order);
    } catch (Refusal refusal) {
      throw refusal.under(".comparator()");
    }
    graph.writeAll(items);
  }

  @SuppressWarnings("unchecked")
  private static @Nullable Comparator<Object> readOrder(GraphReader graph)
      throws IOException, ReflectiveOperationException {
    return (Comparator<Object>) graph.read();
  }

  private static void addImmutable(Builtins table) {
    Kind list =
        table.<List<?>>object(
            List.of().getClass(),
            (graph, elements) -> {
              graph.out.writeBoolean(takesNull(elements));
              ELEMENTS.write(graph, elements);
            },
            (graph, handle) ->
                graph.in.readBoolean()
                    ? Stream.of(graph.readAll()).toList()
                    : List.of(graph.readAll()));
    table.alias(List.of(0).getClass(), list);
    table.alias(List.of(0, 1).subList(0, 1).getClass(), list);
    Kind set =
        table.object(
            Set.of().getClass(),
            ELEMENTS,
            (graph, handle) -> graph.tables.immutableSet(graph.readAll()));
    table.alias(Set.of(0).getClass(), set);
    Kind map =
        table.object(
            Map.of().getClass(),
            ENTRIES,
            (graph, handle) -> graph.tables.immutableMap(graph.readAll()));
    table.alias(Map.of(0, 0).getClass(), map);
    for (Object empty :
        List.of(Collections.emptyList(), Collections.emptySet(), Collections.emptyMap())) {
      table.<Object>leaf(empty.getClass(), (out, same) -> {}, in -> empty);
    }
    Kind singleton =
        table.object(
            Collections.singletonList(0).getClass(),
            ELEMENTS,
            (graph, handle) -> Collections.singletonList(graph.readAll()[0]));
    singleton.serialIfNeeded = true;
    table.object(
        Map.entry(0, 0).getClass(),
        CollectionForms::writeEntry,
        (graph, handle) -> Map.entry(graph.readPresent(), graph.readPresent()));
  }

  /** What {@code Stream.toList} returns may hold nulls, and {@code copyOf} copies only that. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean takesNull(List<?> list) {
    for (Object element : list) {
      if (element == null) {
        return true;
      }
    }
    return List.copyOf(list) != list;
  }

  /** A view comes back over a copy of what it shows. {@link Views} says when that will not do. */
  private static void addViews(Builtins table) {
    Builtins.Writer<Collection<?>> view =
        (graph, collection) -> {
          graph.noteView(collection);
          ELEMENTS.write(graph, collection);
        };
    Kind asList =
        table.object(
            Views.AS_LIST,
            view,
            (graph, handle) -> {
              Object[] array = new Object[graph.in.readCount()];
              List<Object> list = graph.publish(handle, Arrays.asList(array));
              graph.readInto(array);
              return list;
            });
    asList.serialIfNeeded = true;
    table.object(
        Views.SUB_LIST,
        view,
        (graph, handle) -> {
          List<Object> list = new ArrayList<>(Arrays.asList(graph.readAll()));
          return list.subList(0, list.size());
        });
    Kind keys =
        table.object(
            new HashMap<>().keySet().getClass(),
            view,
            (graph, handle) -> mapOf(graph, true).keySet());
    table.alias(new LinkedHashMap<>().keySet().getClass(), keys);
    Kind values =
        table.object(
            new HashMap<>().values().getClass(),
            view,
            (graph, handle) -> mapOf(graph, false).values());
    table.alias(new LinkedHashMap<>().values().getClass(), values);
    Kind entry =
        table.object(
            entryClass(new HashMap<>()),
            CollectionForms::writeEntry,
            (graph, handle) -> new AbstractMap.SimpleEntry<>(graph.read(), graph.read()));
    table.alias(entryClass(new LinkedHashMap<>()), entry);
    table.alias(entryClass(new TreeMap<>()), entry);
  }

  private static Map<Object, Object> mapOf(GraphReader graph, boolean keys)
      throws IOException, ReflectiveOperationException {
    @Nullable Object[] shown = graph.readAll();
    @Nullable Object[] items = new Object[2 * shown.length];
    for (int i = 0; i < shown.length; i++) {
      items[2 * i] = keys ? shown[i] : Integer.valueOf(i);
      items[2 * i + 1] = shown[i];
    }
    Map<Object, Object> map = new LinkedHashMap<>();
    graph.tables.fill(map, items);
    return map;
  }

  private static void writeEntry(GraphWriter graph, Map.Entry<?, ?> entry)
      throws IOException, ReflectiveOperationException {
    graph.write(entry.getKey());
    graph.write(entry.getValue());
  }

  private static Class<?> entryClass(Map<Integer, Integer> map) {
    map.put(0, 0);
    return map.entrySet().iterator().next().getClass();
  }

  private static Builtins.Reader list(IntFunction<List<@Nullable Object>> empty) {
    return (graph, handle) -> {
      int size = graph.in.readCount();
      List<@Nullable Object> list = graph.publish(handle, empty.apply(size));
      for (int i = 0; i < size; i++) {
        list.add(graph.read());
      }
      return list;
    };
  }

  private static Builtins.Reader filled(IntFunction<Object> empty) {
    return (graph, handle) -> {
      Object[] items = new Object[graph.in.readCount()];
      Object table = graph.publish(handle, empty.apply(items.length));
      graph.tables.fill(table, graph.readInto(items));
      return table;
    };
  }

  /** What a table grows to from its default size, so that most copies iterate as the original. */
  private static int capacity(int size) {
    return Math.max(16, (int) Math.ceil(size / 0.75));
  }
}
