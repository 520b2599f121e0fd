package io.tidemark.spring.key;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.objenesis.ObjenesisStd;
import org.springframework.objenesis.instantiator.ObjectInstantiator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** What is known of a class in a key: its fields, what its methods use, and how to copy it. */
final class KeyClass {
  private static final ClassValue<KeyClass> ALL =
      new ClassValue<>() {
        @Override
        protected KeyClass computeValue(Class<?> type) {
          return new KeyClass(type);
        }
      };

  final Class<?> type;

  /** The instance fields that can be read, by name. */
  final List<Field> fields;

  /** Whether {@link #fields} are all of an instance's state, and mean the same in every JVM. */
  final boolean isOpen;

  /** The class that declares the {@code equals} in effect. */
  final Class<?> equalsOwner;

  final boolean hasEquals;
  final boolean hasToString;
  final MethodScan equality;

  /** Fields that hold a hash or a text which is worked out from the others. */
  final Set<Field> memos = new HashSet<>();

  /** The field that {@code hashCode} returns, which may be different in another JVM. */
  final @Nullable Field hash;

  private final SingletonSupplier<ObjectInstantiator<?>> instantiator;

  private KeyClass(Class<?> type) {
    this.type = type;
    this.equalsOwner = declarer(type, "equals", Object.class);
    this.hasEquals = equalsOwner != Object.class;
    this.hasToString = declarer(type, "toString") != Object.class;
    this.instantiator = SingletonSupplier.of(() -> new ObjenesisStd(false).getInstantiatorOf(type));

    List<Field> all = new ArrayList<>();
    ReflectionUtils.doWithFields(type, all::add, KeyClass::isState);
    this.fields =
        all.stream()
            .filter(field -> !isPlatform(field.getDeclaringClass()) && field.trySetAccessible())
            .sorted(Comparator.comparing(Field::getName))
            .toList();
    this.isOpen =
        fields.size() == all.size()
            && !isPlatform(type)
            && !type.isSynthetic()
            && !type.getName().contains(ClassUtils.CGLIB_CLASS_SEPARATOR)
            && (!type.isAnonymousClass() || hasEquals || hasToString);

    this.equality = new MethodScan(type, "equals", "(Ljava/lang/Object;)Z");
    MethodScan hashing = new MethodScan(type, "hashCode", "()I");
    MethodScan printing = new MethodScan(type, "toString", "()Ljava/lang/String;");
    Field hashed = hashing.reads.size() == 1 ? hashing.reads.iterator().next() : null;
    this.hash =
        hashed != null
                && hashed.getType() == int.class
                && !hashing.computes
                && equality.reads.stream().anyMatch(field -> !field.equals(hashed))
            ? hashed
            : null;
    for (Field field : fields) {
      boolean written =
          equality.writes.contains(field)
              || hashing.writes.contains(field)
              || printing.writes.contains(field);
      boolean single =
          ClassUtils.isPrimitiveOrWrapper(field.getType()) || field.getType() == String.class;
      // Protobuf also memoises its size, in methods of its own.
      if ((written && single) || field.equals(hash) || field.getName().startsWith("memoized")) {
        memos.add(field);
      }
    }
  }

  static KeyClass of(Object value) {
    return ALL.get(value.getClass());
  }

  static KeyClass forClass(Class<?> type) {
    return ALL.get(type);
  }

  static boolean isPlatform(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  static @Nullable Object read(Field field, Object instance) {
    return ReflectionUtils.getField(field, instance);
  }

  /** The value that a field has until it is set. */
  static @Nullable Object unset(Field field) {
    Class<?> type = field.getType();
    return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
  }

  /** Whether the field may be no part of what the key means. */
  boolean isIncidental(Field field) {
    return isTransient(field) || memos.contains(field);
  }

  /** Whether {@code equals} does not read the field, and there is a {@code toString} to ask too. */
  boolean ignores(Field field) {
    return hasEquals
        && hasToString
        && !equality.computes
        && !equality.reads.contains(field)
        && !Entities.ids(type).contains(field);
  }

  /** The concrete superclasses whose own {@code equals} this class overrides. */
  List<KeyClass> refined() {
    List<KeyClass> found = new ArrayList<>();
    for (Class<?> at = equalsOwner.getSuperclass(); at != null; at = at.getSuperclass()) {
      KeyClass base = forClass(at);
      if (base.isOpen && base.hasEquals && !Modifier.isAbstract(at.getModifiers())) {
        found.add(base);
      }
    }
    return found;
  }

  /** An instance whose constructor has not run. */
  Object blank() {
    return instantiator.obtain().newInstance();
  }

  /** An instance with these values. Throws if a record's constructor refuses or alters one. */
  Object build(Map<Field, @Nullable Object> values) {
    if (!type.isRecord()) {
      Object instance = blank();
      fields.forEach(field -> ReflectionUtils.setField(field, instance, values.get(field)));
      return instance;
    }
    Object instance = construct(values);
    for (Field field : fields) {
      if (!Objects.deepEquals(read(field, instance), values.get(field))) {
        throw new IllegalArgumentException("the constructor altered " + field);
      }
    }
    return instance;
  }

  private Object construct(Map<Field, @Nullable Object> values) {
    RecordComponent[] components = type.getRecordComponents();
    try {
      Constructor<?> canonical =
          ReflectionUtils.accessibleConstructor(
              type, Arrays.stream(components).map(RecordComponent::getType).toArray(Class[]::new));
      @Nullable Object[] arguments = new Object[components.length];
      for (int i = 0; i < components.length; i++) {
        arguments[i] = values.get(type.getDeclaredField(components[i].getName()));
      }
      return canonical.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static boolean isState(Field field) {
    Class<?> owner = field.getDeclaringClass();
    // The JDK's skeleton collections keep only views and counters in their transient fields.
    boolean skeleton = isPlatform(owner) && Modifier.isAbstract(owner.getModifiers());
    return !Modifier.isStatic(field.getModifiers())
        && !(skeleton && isTransient(field))
        && !field.getName().startsWith("$$_hibernate_");
  }

  private static Class<?> declarer(Class<?> type, String name, Class<?>... parameters) {
    return requireNonNull(ReflectionUtils.findMethod(type, name, parameters)).getDeclaringClass();
  }
}
