package io.tidemark.spring.key;

import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Finds the fields that an object's equality needs exactly, by comparing copies that differ a
 * little. The changes cover what an {@code equals} can overlook while {@link MethodScan} still
 * finds that it only compares: a default, a limit, case, surrounding space, scale, and two fields
 * in either order.
 */
final class Experiment {
  private static final int MAX_ENUM_CONSTANTS = 256;
  private static final int MAX_SWAPPED_FIELDS = 16;

  private final Specimen specimen;
  private final BiPredicate<Object, Object> same;
  private final Set<Object> constants;
  private boolean coarse;

  Experiment(Specimen specimen, BiPredicate<Object, Object> same, Set<Object> constants) {
    this.constants = constants;
    this.specimen = specimen;
    this.same = same;
  }

  /** Those of the fields in which every small change makes the object unequal. */
  List<Field> needed(List<Field> fields) {
    List<Field> needed = new ArrayList<>();
    for (Field field : fields) {
      Object value = specimen.get(field);
      if (value != null && !specimen.isDropped(field)) {
        List<@Nullable Object> variants = variants(value, field.getType().isPrimitive());
        long overlooked =
            variants.stream().filter(v -> isOverlooked(Collections.singletonMap(field, v))).count();
        if (overlooked == 0 && !ignoresCase(field, value)) {
          needed.add(field);
        } else {
          coarse |= overlooked < variants.size();
        }
      }
    }
    List<Field> swapped = swappable(needed.subList(0, Math.min(needed.size(), MAX_SWAPPED_FIELDS)));
    coarse |= needed.removeAll(swapped);
    return needed;
  }

  /** Whether a field was left out although some changes to it do make the object unequal. */
  boolean isCoarse() {
    return coarse;
  }

  /** Asks about two values of a field, by putting each in a copy of the object. */
  BiPredicate<Object, Object> inField(Field field) {
    return (one, other) ->
        same.test(
            specimen.with(Collections.singletonMap(field, one)),
            specimen.with(Collections.singletonMap(field, other)));
  }

  /** Changing the value's own case is not enough: the upper case of "ß" has another length. */
  private boolean ignoresCase(Field field, Object value) {
    return value instanceof String text && holds(() -> inField(field).test(text + "a", text + "A"));
  }

  private List<Field> swappable(List<Field> fields) {
    List<Field> found = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Field one = fields.get(i);
      for (Field other : fields.subList(0, i)) {
        Map<Field, @Nullable Object> swap = new HashMap<>();
        swap.put(one, specimen.get(other));
        swap.put(other, specimen.get(one));
        if (one.getType() == other.getType()
            && isOverlooked(swap)
            && !holds(() -> Objects.deepEquals(swap.get(one), swap.get(other)))) {
          Collections.addAll(found, one, other);
        }
      }
    }
    return found;
  }

  private boolean isOverlooked(Map<Field, @Nullable Object> changes) {
    return holds(() -> same.test(specimen.copy(), specimen.with(changes)));
  }

  /** A change that makes the object throw is one that no equal key can have. */
  private static boolean holds(Supplier<Boolean> test) {
    try {
      return test.get();
    } catch (Undescribable e) {
      throw e;
    } catch (RuntimeException e) {
      return false;
    }
  }

  private List<@Nullable Object> variants(Object value, boolean primitive) {
    List<@Nullable Object> variants = new ArrayList<>();
    if (value instanceof String text) {
      Collections.addAll(variants, text + "x", text + " ", " " + text);
      Collections.addAll(variants, text.toUpperCase(Locale.ROOT), text.toLowerCase(Locale.ROOT));
      constants.stream().filter(String.class::isInstance).forEach(variants::add);
    } else if (value instanceof Boolean flag) {
      variants.add(!flag);
    } else if (value instanceof BigDecimal number) {
      Collections.addAll(variants, number.negate(), number.setScale(number.scale() + 1));
    } else if (value instanceof Enum<?> constant) {
      List<?> all = List.of(constant.getDeclaringClass().getEnumConstants());
      variants.addAll(all.subList(0, Math.min(all.size(), MAX_ENUM_CONSTANTS)));
    } else if (ClassUtils.isPrimitiveWrapper(value.getClass())) {
      addAround(value instanceof Character letter ? (int) letter : (Number) value, value, variants);
      for (Object constant : constants) {
        if (constant instanceof Number number) {
          addAround(number, value, variants);
        }
      }
    }
    variants.removeIf(value::equals);
    if (!primitive) {
      variants.add(null);
    }
    return variants;
  }

  /** Adds a number and its neighbours, in the type of {@code like}. */
  private static void addAround(Number number, Object like, List<@Nullable Object> variants) {
    for (int step = -1; step <= 1; step++) {
      long whole = number.longValue() + step;
      double real = number.doubleValue() + step;
      if (like instanceof Double) {
        Collections.addAll(variants, real, -real);
      } else if (like instanceof Float) {
        Collections.addAll(variants, (float) real, (float) -real);
      } else if (like instanceof Long) {
        variants.add(whole);
      } else if (like instanceof Integer) {
        variants.add((int) whole);
      } else if (like instanceof Short) {
        variants.add((short) whole);
      } else if (like instanceof Byte) {
        variants.add((byte) whole);
      } else {
        variants.add((char) whole);
      }
    }
  }
}
