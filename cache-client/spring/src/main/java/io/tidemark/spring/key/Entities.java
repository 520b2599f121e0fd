package io.tidemark.spring.key;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Recognises JPA entities and Hibernate's lazy objects, without loading anything. */
final class Entities {
  private static final @Nullable Class<?> PROXY = find("org.hibernate.proxy.HibernateProxy");
  private static final @Nullable Class<?> COLLECTION =
      find("org.hibernate.collection.spi.PersistentCollection");

  private static final ClassValue<List<Field>> IDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return KeyClass.forClass(type).fields.stream().filter(Entities::isId).toList();
        }
      };

  private Entities() {}

  static boolean hasHibernate() {
    return PROXY != null;
  }

  static boolean isProxy(@Nullable Object value) {
    return PROXY != null && PROXY.isInstance(value);
  }

  static boolean isCollection(@Nullable Object value) {
    return COLLECTION != null && COLLECTION.isInstance(value);
  }

  /** Whether using the value would run a query. */
  static boolean isUnloaded(Object value) {
    return isProxy(value)
        ? (Boolean) call(initializer(value), "isUninitialized")
        : isCollection(value) && !(Boolean) call(value, "wasInitialized");
  }

  /** The entity behind a proxy or, if that is not loaded, a stand-in that has only its id. */
  static Object unwrap(Object value) {
    if (!isProxy(value)) {
      return value;
    }
    if (!isUnloaded(value)) {
      return call(initializer(value), "getImplementation");
    }
    Class<?> type = (Class<?>) call(initializer(value), "getPersistentClass");
    Object standIn = KeyClass.forClass(type).blank();
    if (ids(type).size() != 1) {
      throw new Undescribable(standIn, "is not loaded, and has no single @Id");
    }
    Object id = call(initializer(value), "getInternalIdentifier");
    ReflectionUtils.setField(ids(type).get(0), standIn, id);
    return standIn;
  }

  /** The fields that identify an entity's row. Other classes have none. */
  static List<Field> ids(Class<?> type) {
    return IDS.get(type);
  }

  static boolean isEmbeddable(Class<?> type) {
    return has(type, "Embeddable");
  }

  private static boolean isId(Field field) {
    Method getter =
        ReflectionUtils.findMethod(
            field.getDeclaringClass(), "get" + StringUtils.capitalize(field.getName()));
    return has(field, "Id")
        || has(field, "EmbeddedId")
        || (getter != null && (has(getter, "Id") || has(getter, "EmbeddedId")));
  }

  private static boolean has(AnnotatedElement element, String annotation) {
    return Arrays.stream(element.getAnnotations())
        .anyMatch(
            found -> found.annotationType().getName().equals("jakarta.persistence." + annotation));
  }

  private static Object initializer(Object proxy) {
    return call(proxy, "getHibernateLazyInitializer");
  }

  private static Object call(Object target, String name) {
    Method method = requireNonNull(ReflectionUtils.findMethod(target.getClass(), name), name);
    ReflectionUtils.makeAccessible(method);
    return requireNonNull(ReflectionUtils.invokeMethod(method, target), name);
  }

  private static @Nullable Class<?> find(String name) {
    ClassLoader loader = Entities.class.getClassLoader();
    return ClassUtils.isPresent(name, loader) ? ClassUtils.resolveClassName(name, loader) : null;
  }
}
