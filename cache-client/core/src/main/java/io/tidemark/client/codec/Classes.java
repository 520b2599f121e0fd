package io.tidemark.client.codec;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about classes, including those of libraries that may not be on the class path. */
final class Classes {
  private static final ClassValue<Set<String>> SUPERTYPES =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Set<String> names = new HashSet<>(Set.of(type.getName()));
          if (type.getSuperclass() != null) {
            names.addAll(get(type.getSuperclass()));
          }
          for (Class<?> implemented : type.getInterfaces()) {
            names.addAll(get(implemented));
          }
          return names;
        }
      };

  private static final List<String> RESOURCES =
      List.of(
          "java.lang.Thread",
          "java.lang.ClassLoader",
          "java.util.concurrent.Future",
          "java.util.concurrent.Executor",
          "java.util.concurrent.Flow$Publisher",
          "java.sql.Connection",
          "javax.sql.DataSource",
          "jakarta.persistence.EntityManager",
          "org.reactivestreams.Publisher");

  private Classes() {}

  static boolean isA(Class<?> type, String supertype) {
    return SUPERTYPES.get(type).contains(supertype);
  }

  static boolean isPlatform(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  static boolean isSerializable(Class<?> type) {
    return Serializable.class.isAssignableFrom(type);
  }

  /** Whether its objects stand for something that is running or open, which no copy would be. */
  static boolean isResource(Class<?> type) {
    return (AutoCloseable.class.isAssignableFrom(type) && !isSerializable(type))
        || RESOURCES.stream().anyMatch(resource -> isA(type, resource));
  }

  static boolean isHibernateProxy(Class<?> type) {
    return isA(type, "org.hibernate.proxy.HibernateProxy");
  }

  static boolean isGuavaCollection(Class<?> type) {
    return type.getName().startsWith("com.google.common.collect.");
  }

  /** The class and its superclasses, nearest first. */
  static List<Class<?>> lineage(Class<?> type) {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> c = type; c != null; c = c.getSuperclass()) {
      classes.add(c);
    }
    return classes;
  }

  /** The instance fields that this class itself declares. */
  static List<Field> fields(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .toList();
  }

  static boolean declares(Class<?> type, String method, Class<?>... parameters) {
    return Stream.of(type.getDeclaredMethods())
        .anyMatch(
            m -> m.getName().equals(method) && Arrays.equals(m.getParameterTypes(), parameters));
  }

  /** Reads a field that is known to be accessible. */
  static @Nullable Object get(Field field, @Nullable Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
