package io.tidemark.spring.key;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ObjectUtils;

/**
 * Writes the text that a key shares with every equal key. It has the syntax of the key's own text,
 * so the two are the same for most keys.
 *
 * <p>A field that does not count is written as null, so that a key agrees with an equal one in
 * which the field is null. A part whose equality is not understood is written as {@code *}, with no
 * class name, so that equal objects of different classes agree.
 */
final class GroupWriter {
  private static final String NOTHING = "null";

  private final Walk walk = new Walk();
  private @Nullable Class<?> widened;

  String groupOf(Object key) {
    Single single = Single.of(key);
    String text = single == null ? null : single.group();
    if (text != null) {
      return KeyText.ofSingle(text);
    }
    return KeyText.fit(
        key instanceof SimpleKey arguments
            ? KeyText.ARGUMENTS + list(Arrays.asList(KeyText.arguments(arguments)))
            : KeyText.JSON + group(key));
  }

  /** A class that made the group take in unequal keys, if any did. */
  @Nullable Class<?> widened() {
    return widened;
  }

  private String group(@Nullable Object value) {
    if (value == null) {
      return NOTHING;
    }
    Single single = Single.of(value);
    if (single != null) {
      String text = single.group();
      return text == null ? anything(value.getClass()) : Single.json(value, text);
    }
    walk.enter(value);
    String group = parts(value);
    walk.leave();
    return group;
  }

  private String parts(Object value) {
    if (value.getClass().isArray()) {
      return list(Arrays.asList(ObjectUtils.toObjectArray(value)));
    }
    if (value instanceof Optional<?> optional) {
      return group(optional.orElse(null));
    }
    if (value instanceof Collection || value instanceof Map) {
      return container(value);
    }
    if (value instanceof Map.Entry<?, ?> entry && KeyClass.of(value).equality.computes) {
      return pair(entry);
    }
    Object contents = Contents.of(value);
    return contents != null
        ? group(contents)
        : object(Entities.unwrap(value), Entities.isUnloaded(value));
  }

  private String container(Object value) {
    if (Entities.isUnloaded(value)) {
      throw new Undescribable(value, "is not loaded");
    }
    if (value instanceof Collection<?> multiset && Containers.isMultiset(multiset)) {
      return sorted(multiset.stream().map(this::group));
    }
    if (KeyClass.of(value).hasEquals && !Containers.isStandard(value, walk)) {
      return anything(value.getClass());
    }
    if (value instanceof Map<?, ?> map) {
      return Containers.mergesElements(map.keySet())
          ? anything(map.getClass())
          : sorted(map.entrySet().stream().map(this::pair));
    }
    if (value instanceof Set<?> set) {
      return Containers.mergesElements(set)
          ? anything(set.getClass())
          : sorted(set.stream().map(this::group));
    }
    return list((Collection<?>) value);
  }

  private String object(Object value, boolean unloaded) {
    KeyClass type = KeyClass.of(value);
    List<Field> ids = Entities.ids(type.type);
    if (!type.isOpen) {
      // Such a key has no text, but an equal one of another class may have.
      return type.hasEquals ? anything(type.type) : NOTHING;
    }
    if (type.equality.isGenerated) {
      return named(type.type, groups(value, type.fields));
    }
    if (type.hasEquals) {
      Object base = type.refined().isEmpty() ? null : new Specimen(value, walk).asEqualSuperclass();
      if (base != null) {
        widened = type.type;
        return object(base, unloaded);
      }
      return type.equality.computes
          ? anything(type.type)
          : compared(value, unloaded, type.equality, Object::equals, true);
    }
    if (!ids.isEmpty() && ids.stream().allMatch(id -> KeyClass.read(id, value) != null)) {
      return named(ids.get(0).getDeclaringClass(), groups(value, ids));
    }
    if (type.hasToString) {
      // RedisCacheManager evicts by this text.
      return KeyText.quote(new Specimen(value, walk).copy().toString());
    }
    return named(
        type.type, groups(value, type.fields.stream().filter(f -> !type.isIncidental(f)).toList()));
  }

  /**
   * Writes an object by the fields that an {@code equals} needs.
   *
   * @param same asks that {@code equals} about two versions of the object
   * @param own whether it is the object's own, and not that of an object which holds it
   */
  private String compared(
      Object value,
      boolean unloaded,
      MethodScan equality,
      BiPredicate<Object, Object> same,
      boolean own) {
    KeyClass type = KeyClass.of(value);
    List<Field> read = type.fields.stream().filter(equality.reads::contains).toList();
    if (unloaded && !Entities.ids(type.type).containsAll(read)) {
      throw new Undescribable(value, "is not loaded, and is compared by more than its id");
    }
    Specimen specimen = new Specimen(value, walk);
    if (own) {
      specimen.dropAll(type::isIncidental, false);
    }
    Experiment experiment = new Experiment(specimen, same, equality.constants);
    Map<Field, String> counted = new LinkedHashMap<>();
    for (Field field :
        experiment.needed(read.stream().filter(f -> !f.equals(type.hash)).toList())) {
      counted.put(field, field(field, value, equality, experiment));
    }
    if (experiment.isCoarse()) {
      widened = type.type;
    }

    Class<?> owner = owner(type.type, counted.keySet(), own);
    if (owner == null && !equality.usesClass) {
      return anything(type.type);
    }
    KeyClass common = owner == null ? type : KeyClass.forClass(owner);
    Map<Field, String> fields = new LinkedHashMap<>();
    for (Field field : common.fields) {
      if (counted.containsKey(field) || !common.isIncidental(field)) {
        fields.put(field, counted.getOrDefault(field, NOTHING));
      }
    }
    return named(common.type, fields);
  }

  private String field(Field field, Object holder, MethodScan equality, Experiment experiment) {
    Object given = KeyClass.read(field, holder);
    if (given == null || Single.of(given) != null) {
      return group(given);
    }
    Object value = Entities.unwrap(given);
    if (KeyClass.of(value).fields.stream().noneMatch(equality.reads::contains)) {
      return group(given);
    }
    // The holder looks inside it, as in customer.getId().equals(that.customer.getId()).
    walk.enter(value);
    String group =
        compared(value, Entities.isUnloaded(given), equality, experiment.inField(field), false);
    walk.leave();
    return group;
  }

  /**
   * The topmost class that has these fields, and declares {@code equals} if that is required. Every
   * equal object is one of its instances, whatever its own class is.
   */
  private static @Nullable Class<?> owner(Class<?> type, Set<Field> fields, boolean withEquals) {
    Class<?> owner = null;
    for (Class<?> at = type; at != Object.class; at = at.getSuperclass()) {
      KeyClass candidate = KeyClass.forClass(at);
      if ((candidate.equalsOwner == at || !withEquals) && candidate.fields.containsAll(fields)) {
        owner = at;
      }
    }
    return owner;
  }

  private Map<Field, String> groups(Object value, List<Field> fields) {
    Map<Field, String> groups = new LinkedHashMap<>();
    fields.forEach(field -> groups.put(field, group(KeyClass.read(field, value))));
    return groups;
  }

  private String anything(Class<?> cause) {
    widened = cause;
    return "*";
  }

  private String pair(Map.Entry<?, ?> entry) {
    return list(Arrays.asList(entry.getKey(), entry.getValue()));
  }

  private String list(Collection<?> elements) {
    return elements.stream().map(this::group).collect(joining(",", "[", "]"));
  }

  private static String sorted(Stream<String> elements) {
    return elements.sorted().collect(joining(",", "[", "]"));
  }

  private static String named(Class<?> type, Map<Field, String> fields) {
    return fields.entrySet().stream()
        .map(field -> KeyText.quote(field.getKey().getName()) + ":" + field.getValue())
        .collect(joining(",", "{" + KeyText.quote(type.getSimpleName()) + ":{", "}}"));
  }
}
