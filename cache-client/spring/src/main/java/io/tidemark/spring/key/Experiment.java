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
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that an object's equality needs exactly, by comparing copies that differ a
 * little. The changes cover what an {@code equals} can overlook while {@link MethodScan} still
 * finds that it only compares: null against a default, case, surrounding space, scale, a limit on a
 * number, and two fields in either order.
 */
final class Experiment {
  private static final int MAX_CONSTANTS = 256;
  private static final int MAX_SWAPPED_FIELDS = 16;

  private final Specimen specimen;
  private final BiPredicate<Object, Object> same;
  private boolean coarse;

  Experiment(Specimen specimen, BiPredicate<Object, Object> same) {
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
        int overlooked = 0;
        for (Object variant : variants) {
          overlooked += isOverlooked(Collections.singletonMap(field, variant)) ? 1 : 0;
        }
        coarse |= overlooked > 0 && overlooked < variants.size();
        if (overlooked == 0) {
          needed.add(field);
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

  private static List<@Nullable Object> variants(Object value, boolean primitive) {
    List<@Nullable Object> variants = new ArrayList<>();
    if (value instanceof String text) {
      Collections.addAll(variants, text + "x", text + " ", " " + text);
      Collections.addAll(variants, text.toUpperCase(Locale.ROOT), text.toLowerCase(Locale.ROOT));
    } else if (value instanceof Boolean flag) {
      variants.add(!flag);
    } else if (value instanceof Character letter) {
      Collections.addAll(variants, (char) (letter + 1), (char) (letter - 1));
    } else if (value instanceof BigDecimal number) {
      Collections.addAll(variants, number.negate(), number.setScale(number.scale() + 1));
    } else if (value instanceof Double number) {
      Collections.addAll(variants, Math.nextUp(number), Math.nextDown(number), -number, 1.0);
    } else if (value instanceof Float number) {
      Collections.addAll(variants, Math.nextUp(number), Math.nextDown(number), -number, 1f);
    } else if (value instanceof Long number) {
      Collections.addAll(variants, number + 1, number - 1, 0L);
    } else if (value instanceof Integer number) {
      Collections.addAll(variants, number + 1, number - 1, 0);
    } else if (value instanceof Short number) {
      Collections.addAll(variants, (short) (number + 1), (short) (number - 1));
    } else if (value instanceof Byte number) {
      Collections.addAll(variants, (byte) (number + 1), (byte) (number - 1));
    } else if (value instanceof Enum<?> constant) {
      List<?> all = List.of(constant.getDeclaringClass().getEnumConstants());
      variants.addAll(all.subList(0, Math.min(all.size(), MAX_CONSTANTS)));
    }
    variants.removeIf(value::equals);
    if (!primitive) {
      variants.add(null);
    }
    return variants;
  }
}
