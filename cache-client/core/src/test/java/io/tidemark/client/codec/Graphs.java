package io.tidemark.client.codec;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Makes a random object graph, with shared parts and, if it is to be awkward, cycles. */
@SuppressWarnings("serial")
final class Graphs {
  static class Node {
    Object first;
    transient Object second;

    /** Its type makes it the last field to be read. */
    List<Integer> id;

    @Override
    public final boolean equals(Object other) {
      return other instanceof Node node && id != null && id.equals(node.id);
    }

    @Override
    public final int hashCode() {
      return id == null ? 0 : id.hashCode();
    }
  }

  static final class SerialNode extends Node implements Serializable {}

  static final class HookedNode extends Node implements Serializable {
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
    }
  }

  static final class ResolvedNode extends Node implements Serializable {
    Object readResolve() {
      return this;
    }
  }

  static final class Bag extends ArrayList<Object> {
    Object extra;
  }

  record Pair(Object left, Object right) {}

  private final Random random;
  private final boolean awkward;
  private final List<Object> made = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();

  Graphs(long seed, boolean awkward) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.awkward = awkward;
  }

  Object value() {
    Object value = composite(4);
    for (int i = 0; awkward && !nodes.isEmpty() && i < 3; i++) {
      pick(nodes).first = random.nextInt(40) == 0 ? Thread.currentThread() : pick(made);
    }
    return value;
  }

  private Object any(int depth) {
    if (!made.isEmpty() && random.nextInt(6) == 0) {
      return pick(made);
    }
    return depth == 0 || random.nextInt(4) == 0 ? leaf() : composite(depth);
  }

  private Object leaf() {
    return switch (random.nextInt(7)) {
      case 0 -> random.nextInt();
      case 1 -> random.nextLong() >> random.nextInt(64);
      case 2 -> random.nextGaussian();
      case 3 -> BigDecimal.valueOf(random.nextLong(), random.nextInt(9));
      case 4 -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
      case 5 -> DayOfWeek.of(1 + random.nextInt(7));
      default -> {
        int[] chars = random.ints(random.nextInt(40), 0, 1 << (1 + random.nextInt(16))).toArray();
        yield new String(chars, 0, chars.length);
      }
    };
  }

  private Object composite(int depth) {
    int below = depth - 1;
    Object value =
        switch (random.nextInt(19)) {
          case 0 -> new Pair(any(below), null);
          case 1 -> new Pair(any(below), any(below));
          case 2 -> Optional.of(any(below));
          case 3 -> list(below);
          case 4 -> list(below).toArray();
          case 5 -> List.copyOf(list(below));
          case 6 -> Arrays.asList(list(below).toArray());
          case 7 -> Collections.unmodifiableCollection(new ArrayDeque<>(list(below)));
          case 8 -> new HashSet<>(keys(below));
          case 9 -> Set.copyOf(keys(below));
          case 10 -> Collections.unmodifiableSet(new LinkedHashSet<>(keys(below)));
          case 11 -> fill(new HashMap<>(), keys(below), below);
          case 12 -> fill(new LinkedHashMap<>(), keys(below), below);
          case 13 ->
              fill(new TreeMap<>(Comparator.<String>reverseOrder()), List.of("a", "b"), below);
          case 14 -> {
            Bag bag = new Bag();
            bag.addAll(list(below));
            bag.extra = any(below);
            yield bag;
          }
          default -> node(below);
        };
    made.add(value);
    return value;
  }

  private Node node(int depth) {
    Node node = pick(List.of(new Node(), new SerialNode(), new HookedNode(), new ResolvedNode()));
    node.id = List.of(random.nextInt());
    node.first = any(depth);
    node.second = random.nextBoolean() ? any(depth) : null;
    nodes.add(node);
    return node;
  }

  private List<Object> list(int depth) {
    List<Object> list = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      list.add(any(depth));
    }
    return list;
  }

  private List<Object> keys(int depth) {
    List<Object> keys = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      keys.add(depth == 0 || random.nextBoolean() ? leaf() : node(depth - 1));
    }
    return keys;
  }

  private <K> Map<K, Object> fill(Map<K, Object> map, Collection<? extends K> keys, int depth) {
    keys.forEach(key -> map.put(key, any(depth)));
    return map;
  }

  private <T> T pick(List<T> from) {
    return from.get(random.nextInt(from.size()));
  }
}
