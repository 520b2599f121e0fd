package io.tidemark.client.codec;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks what constructors and hooks made of a value when it was decoded on trial. */
final class Trial {
  private record Component(Field field, @Nullable Object given, @Nullable Object kept) {}

  private final List<Component> components = new ArrayList<>();

  private final List<@Nullable Object> copies = new ArrayList<>();

  /** A record's constructor was given one object for this field, and kept another. */
  void changed(Field field, @Nullable Object given, @Nullable Object kept) {
    components.add(new Component(field, given, kept));
  }

  /** The copy of the writer's next watched object. */
  void watched(@Nullable Object copy) {
    copies.add(copy);
  }

  /** Returns the fields that hooks did not restore. */
  Set<Field> lostFields(List<Object> originals) {
    Set<Field> lost = new HashSet<>();
    for (int i = 0; i < originals.size(); i++) {
      Object original = originals.get(i);
      Object copy = copies.get(i);
      if (copy != null && copy != original && copy.getClass() == original.getClass()) {
        Layout.of(copy.getClass()).watched.stream()
            .filter(field -> isLost(field, original, copy))
            .forEach(lost::add);
      }
    }
    return lost;
  }

  /** For a copy that has all its fields, and whose tables have settled. */
  void check(List<Object> originals, boolean cyclic) throws MalformedException {
    checkComponents();
    if (cyclic) {
      checkTables(originals);
    }
  }

  private void checkComponents() throws MalformedException {
    for (Component component : components) {
      if (Comparison.inContent(component.given, component.kept) != null) {
        throw new MalformedException(
            "the constructor of %s changes %s each time that it runs"
                .formatted(
                    component.field.getDeclaringClass().getName(), component.field.getName()));
      }
    }
  }

  /** Keys that were not complete may have seemed equal, and been merged. */
  private void checkTables(List<Object> originals) throws MalformedException {

    for (int i = 0; i < originals.size(); i++) {
      Object copy = copies.get(i);
      if (copy != null && HashTables.canCheck(originals.get(i).getClass())) {
        HashTables.check(copy, HashTables.findable(originals.get(i)));
      }
    }
  }

  /** A hook that sets a field at all is trusted to set it rightly, as with a new lock or index. */
  private static boolean isLost(Field field, Object original, Object copy) {
    Object before = Classes.get(field, original);
    Object after = Classes.get(field, copy);
    if (FieldsForm.mayMemoiseHash(field)
        && !isUnset(field, before)
        && Objects.equals(before, copy.hashCode())) {
      return false;
    }
    if (!Classes.isSerializable(field.getDeclaringClass())) {
      boolean lock = before != null && after != null && before.getClass() == Object.class;
      return !lock && Comparison.inContent(before, after) != null;
    }
    return isUnset(field, after) && !isUnset(field, before);
  }

  private static boolean isUnset(Field field, @Nullable Object content) {
    return content == null
        || (field.getType().isPrimitive()
            && content.equals(Array.get(Array.newInstance(field.getType(), 1), 0)));
  }
}
