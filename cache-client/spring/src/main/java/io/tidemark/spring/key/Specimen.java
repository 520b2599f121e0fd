package io.tidemark.spring.key;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state of one object in a key, from which copies are made for experiments. The object itself
 * is never changed, not even by memoising, and nothing lazy in it is loaded.
 */
final class Specimen {
  /** A memo is usually not final, and is often inherited. It goes before the state it repeats. */
  private static final Comparator<Field> MEMOS_FIRST =
      Comparator.<Field, Boolean>comparing(field -> Modifier.isFinal(field.getModifiers()))
          .thenComparing(field -> depth(field.getDeclaringClass()));

  private final KeyClass type;
  private final Walk walk;
  private final Map<Field, @Nullable Object> whole = new HashMap<>();
  private final Map<Field, @Nullable Object> kept;
  private final Set<Field> dropped = new HashSet<>();

  Specimen(Object original, Walk walk) {
    this.type = KeyClass.of(original);
    this.walk = walk;
    Object detached = Detached.of(original, walk);
    type.fields.forEach(field -> whole.put(field, KeyClass.read(field, detached)));
    this.kept = new HashMap<>(whole);
  }

  @Nullable Object get(Field field) {
    return kept.get(field);
  }

  Object copy() {
    return with(Map.of());
  }

  Object with(Map<Field, @Nullable Object> changes) {
    walk.step(this);
    Map<Field, @Nullable Object> values = new HashMap<>(kept);
    values.putAll(changes);
    return type.build(values);
  }

  /** An instance of a superclass that equals the object, and so ignores its added fields. */
  @Nullable Object asEqualSuperclass() {
    for (KeyClass base : type.refined()) {
      if (base.build(kept).equals(copy())) {
        return base.build(kept);
      }
    }
    return null;
  }

  boolean isDropped(Field field) {
    return dropped.contains(field);
  }

  /** Drops each of these fields that the object is the same without. */
  void dropAll(Predicate<Field> candidate, boolean keepText) {
    List<Field> fields = type.fields.stream().filter(candidate).sorted(MEMOS_FIRST).toList();
    fields.forEach(field -> drop(field, keepText));
  }

  /**
   * Drops a field if a copy without it, and without those dropped before, equals the object.
   *
   * @param keepText whether the copy must also have the same {@code toString}
   */
  boolean drop(Field field, boolean keepText) {
    walk.step(this);
    Object before = kept.put(field, KeyClass.unset(field));
    if (Objects.equals(kept.get(field), before) || isSame(field, keepText)) {
      dropped.add(field);
      return true;
    }
    kept.put(field, before);
    return false;
  }

  private boolean isSame(Field without, boolean keepText) {
    try {
      Object original = type.build(whole);
      Object reduced = type.build(kept);
      // With no equals to ask, only a memo or an entity's relation is known to add nothing.
      boolean equal =
          type.hasEquals
              ? original.equals(reduced) && reduced.equals(original)
              : type.memos.contains(without) || !Entities.ids(type.type).isEmpty();
      return equal
          && (!keepText || !type.hasToString || original.toString().equals(reduced.toString()));
    } catch (RuntimeException | StackOverflowError e) {
      return false;
    }
  }

  private static int depth(Class<?> type) {
    return type.getSuperclass() == null ? 0 : 1 + depth(type.getSuperclass());
  }
}
