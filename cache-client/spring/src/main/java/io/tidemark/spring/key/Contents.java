package io.tidemark.spring.key;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What decides the equality of those libraries' types whose documentation says so. */
final class Contents {
  private static final String MULTIMAP = "com.google.common.collect.Multimap";
  private static final String MESSAGE = "com.google.protobuf.MessageOrBuilder";

  private Contents() {}

  /** An object that is equal for equal values, or null if the value is of no such type. */
  static @Nullable Object of(Object value) {
    for (Class<?> type : ClassUtils.getAllInterfacesAsSet(value)) {
      Object contents = of(value, type);
      if (contents != null) {
        return contents;
      }
    }
    return null;
  }

  private static @Nullable Object of(Object value, Class<?> type) {
    if (type.getName().equals(MULTIMAP)) {
      return call(type, "asMap", value);
    }
    if (type.getName().equals(MESSAGE)) {
      Map<String, Object> fields = new HashMap<>();
      ((Map<?, ?>) call(type, "getAllFields", value))
          .forEach((field, content) -> fields.put(field.toString(), ofField(content)));
      return fields;
    }
    for (Class<?> parent : type.getInterfaces()) {
      Object contents = of(value, parent);
      if (contents != null) {
        return contents;
      }
    }
    return null;
  }

  private static Object ofField(Object content) {
    if (content instanceof List<?> repeated) {
      // A map is a list too, in no particular order.
      return repeated.stream().map(Contents::ofField).collect(toSet());
    }
    if (content instanceof Iterable) {
      return content.hashCode(); // A ByteString's is of its bytes.
    }
    Object message = of(content);
    return message != null ? message : content.toString();
  }

  private static Object call(Class<?> type, String name, Object target) {
    Method method = ClassUtils.getMethod(type, name);
    return requireNonNull(ReflectionUtils.invokeMethod(method, target));
  }
}
