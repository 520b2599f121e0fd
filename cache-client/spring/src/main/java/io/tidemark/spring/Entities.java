package io.tidemark.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ReflectionUtils;

/**
 * Finds JPA entities in values. They are there to be changed, and a shared one would show everybody
 * what is uncommitted.
 */
final class Entities {
  private static final ClassValue<Boolean> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return inType(ResolvableType.forClass(type));
        }
      };

  private Entities() {}

  /** In the type itself, its type arguments or its fields, at any depth. */
  static boolean inType(ResolvableType type) {
    return inType(type, new HashSet<>());
  }

  /** For a value whose declared type does not say. A collection is judged by its first element. */
  static boolean inValue(Object value) {
    Object container = value instanceof Map<?, ?> map ? map.values() : value;
    return inClassOf(value)
        || (container instanceof Iterable<?> elements && startsWithOne(elements.iterator()));
  }

  private static boolean startsWithOne(Iterator<?> elements) {
    return elements.hasNext() && inClassOf(elements.next());
  }

  private static boolean inClassOf(@Nullable Object value) {
    return value != null && BY_CLASS.get(value.getClass());
  }

  private static boolean inType(ResolvableType type, Set<Object> seen) {
    if (type.isArray()) {
      return inType(type.getComponentType(), seen);
    }
    return (seen.add(type.toClass()) && inClass(type.toClass(), seen))
        || (seen.add(type.getType())
            && Stream.of(type.getGenerics()).anyMatch(generic -> inType(generic, seen)));
  }

  private static boolean inClass(Class<?> type, Set<Object> seen) {
    if (type.getName().startsWith("java.")) {
      return false;
    }
    List<Field> fields = new ArrayList<>();
    ReflectionUtils.doWithFields(
        type,
        fields::add,
        field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
    return MergedAnnotations.from(type, SearchStrategy.SUPERCLASS)
            .isPresent("jakarta.persistence.Entity")
        || fields.stream().anyMatch(field -> inType(ResolvableType.forField(field), seen));
  }
}
