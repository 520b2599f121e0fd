package io.tidemark.client.codec;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.MathContext;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether callers can safely share a value. In doubt, they cannot. */
public final class Immutability {
  /** Hands over the objects that an immutable object holds. */
  private interface Parts extends BiConsumer<Object, Consumer<@Nullable Object>> {}

  private enum Verdict implements Parts {
    NO_PARTS,
    MUTABLE;

    @Override
    public void accept(Object value, Consumer<@Nullable Object> parts) {}
  }

  private static final Object CHANGEABLE = new Object();

  /** Most values have fewer objects than this, and are walked without remembering any. */
  private static final int UNTRACKED = 256;

  private static final Set<Class<?>> VALUES =
      Set.of(
          String.class,
          URI.class,
          Locale.class,
          Pattern.class,
          MathContext.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class,
          String.CASE_INSENSITIVE_ORDER.getClass(),
          Collections.reverseOrder().getClass());

  private static final Pattern JDK_CONTAINERS =
      Pattern.compile(
          "java\\.util\\.(ImmutableCollections\\$(List12|ListN|SubList|Set12|SetN|Map1|MapN)"
              + "|Collections\\$Singleton(List|Set|Map))");

  /** Not ranges and products, which compute more elements than they hold. */
  private static final Pattern GUAVA_CONTAINERS =
      Pattern.compile(
          "com\\.google\\.common\\.collect\\.(Regular|Singleton|JdkBacked|Empty)?Immutable"
              + "(Sorted|Enum|Bi)?(List|Set|Map|ListMultimap|SetMultimap)");

  private static final List<String> PROTOBUF =
      List.of(
          "com.google.protobuf.GeneratedMessage",
          "com.google.protobuf.GeneratedMessageV3",
          "com.google.protobuf.GeneratedMessageLite",
          "com.google.protobuf.ByteString");

  private static final ClassValue<Parts> PARTS =
      new ClassValue<>() {
        @Override
        protected Parts computeValue(Class<?> type) {
          try {
            return partsOf(type);
          } catch (LinkageError unreadable) {
            return Verdict.MUTABLE;
          }
        }
      };

  private final Deque<Object> unvisited = new ArrayDeque<>();
  private @Nullable Set<Object> visited;
  private int count;
  private boolean mutable;

  private Immutability() {}

  /** Whether nothing that the value holds can change. It loads nothing lazy. */
  public static boolean of(Object value) {
    Parts parts = PARTS.get(value.getClass());
    return parts == Verdict.NO_PARTS
        || (parts != Verdict.MUTABLE && new Immutability().walk(value));
  }

  private boolean walk(Object root) {
    Consumer<@Nullable Object> visit = this::visit;
    for (Object next = root; next != null && !mutable; next = unvisited.pollLast()) {
      PARTS.get(next.getClass()).accept(next, visit);
      if (count > UNTRACKED && visited == null) {
        visited = Collections.newSetFromMap(new IdentityHashMap<>());
      }
    }
    return !mutable;
  }

  private void visit(@Nullable Object part) {
    count++;
    if (part == null) {
      return;
    }
    Parts parts = PARTS.get(part.getClass());
    if (parts == Verdict.MUTABLE) {
      mutable = true;
    } else if (parts != Verdict.NO_PARTS && (visited == null || visited.add(part))) {
      unvisited.add(part);
    }
  }

  static boolean isJdkContainer(Class<?> type) {
    return JDK_CONTAINERS.matcher(type.getName()).matches();
  }

  static boolean isGuavaContainer(Class<?> type) {
    return GUAVA_CONTAINERS.matcher(type.getName()).matches();
  }

  /** The map of collections that is behind one of Guava's multimaps. */
  static Map<?, ?> asMap(Object multimap) {
    try {
      ClassLoader loader = multimap.getClass().getClassLoader();
      Class<?> type = Class.forName("com.google.common.collect.Multimap", false, loader);
      return (Map<?, ?>) type.getMethod("asMap").invoke(multimap);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Parts partsOf(Class<?> type) {
    if (isValue(type)) {
      return Verdict.NO_PARTS;
    }
    if (type == Optional.class) {
      return (value, parts) -> parts.accept(((Optional<?>) value).orElse(null));
    }
    if (type == Map.entry(0, 0).getClass()) {
      return (value, parts) -> {
        parts.accept(((Map.Entry<?, ?>) value).getKey());
        parts.accept(((Map.Entry<?, ?>) value).getValue());
      };
    }
    if (isJdkContainer(type) || isGuavaContainer(type)) {
      return Immutability::elements;
    }
    // An array cannot change only if it is empty.
    if (type.isArray()) {
      return (value, parts) -> parts.accept(Array.getLength(value) == 0 ? null : CHANGEABLE);
    }
    if (type == Views.AS_LIST) {
      return (value, parts) -> parts.accept(((List<?>) value).isEmpty() ? null : CHANGEABLE);
    }
    return Classes.isPlatform(type) || Classes.isResource(type)
        ? Verdict.MUTABLE
        : finalFields(type);
  }

  private static boolean isValue(Class<?> type) {
    Kind builtin = Builtins.of(type);
    boolean time =
        type.getPackageName().equals("java.time")
            && !Throwable.class.isAssignableFrom(type)
            && !Clock.class.isAssignableFrom(type)
            && Classes.isSerializable(type);
    return time
        || (builtin != null && builtin.leaf)
        || VALUES.contains(type)
        || Enum.class.isAssignableFrom(type)
        || PROTOBUF.stream().anyMatch(name -> Classes.isA(type, name));
  }

  private static void elements(Object container, Consumer<@Nullable Object> parts) {
    if (container instanceof Collection<?> elements) {
      parts.accept(elements instanceof SortedSet<?> sorted ? sorted.comparator() : null);
      elements.forEach(parts);
      return;
    }
    Map<?, ?> map = container instanceof Map<?, ?> plain ? plain : asMap(container);
    parts.accept(map instanceof SortedMap<?, ?> sorted ? sorted.comparator() : null);
    map.forEach(
        (key, value) -> {
          parts.accept(key);
          parts.accept(value);
        });
  }

  private static Parts finalFields(Class<?> type) {
    List<Field> references = new ArrayList<>();
    for (Class<?> c : Classes.lineage(type)) {
      for (Field field : Classes.fields(c)) {
        if (Classes.isGuavaCollection(c) && Layout.isTransient(field) && isOrdering(c)) {
          continue;
        }
        if (!Modifier.isFinal(field.getModifiers()) || !field.trySetAccessible()) {
          return Verdict.MUTABLE;
        }
        if (!field.getType().isPrimitive()) {
          references.add(field);
        }
      }
    }
    return (value, parts) -> {
      for (Field field : references) {
        parts.accept(Classes.get(field, value));
      }
    };
  }

  /** Guava's natural order caches its variants in transient fields. */
  private static boolean isOrdering(Class<?> type) {
    return type.getSimpleName().equals("NaturalOrdering");
  }
}
