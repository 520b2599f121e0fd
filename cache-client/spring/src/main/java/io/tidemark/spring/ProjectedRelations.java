package io.tidemark.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds a relation that a projection shows but Hibernate has not loaded, without loading it. */
final class ProjectedRelations {
  private static final @Nullable Method IS_INITIALIZED = hibernate("isInitialized");
  private static final @Nullable Method UNPROXY = hibernate("unproxy");

  private record Step(String name, Object value) {}

  private ProjectedRelations() {}

  /** Follows the fields that have one of these names. Null if all that they lead to is loaded. */
  static @Nullable String firstNotLoaded(Object source, Set<String> names) {
    if (IS_INITIALIZED == null || UNPROXY == null) {
      return null;
    }
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Step> steps = new ArrayDeque<>(List.of(new Step("target", source)));
    while (!steps.isEmpty()) {
      Step step = steps.remove();
      if (Boolean.FALSE.equals(ReflectionUtils.invokeMethod(IS_INITIALIZED, null, step.value))) {
        return step.name;
      }
      Object value = ReflectionUtils.invokeMethod(UNPROXY, null, step.value);
      if (value == null || !seen.add(value)) {
        continue;
      }
      if ((value instanceof Map<?, ?> map ? map.values() : value) instanceof Collection<?> all) {
        all.stream().filter(Objects::nonNull).forEach(each -> steps.add(new Step(step.name, each)));
        continue;
      }
      for (String name : names) {
        Field field = ReflectionUtils.findField(value.getClass(), name);
        Object content =
            field != null && field.trySetAccessible()
                ? ReflectionUtils.getField(field, value)
                : null;
        if (content != null) {
          steps.add(new Step(name, content));
        }
      }
    }
    return null;
  }

  private static @Nullable Method hibernate(String method) {
    try {
      Class<?> type = ClassUtils.forName("org.hibernate.Hibernate", null);
      return ReflectionUtils.findMethod(type, method, Object.class);
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }
}
