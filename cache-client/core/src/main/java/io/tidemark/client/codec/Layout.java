package io.tidemark.client.codec;

import java.io.Externalizable;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a class keeps its state, and which serialisation hooks it has. */
final class Layout {
  private static final ClassValue<Layout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return new Layout(type);
        }
      };

  /** Libraries whose {@code Serializable} classes are known to come back whole. */
  private static final List<String> TRUSTED =
      List.of("com.google.common.", "com.google.protobuf.", "org.hibernate.", "kotlin.");

  /** The fields that hold its state and can be read, {@code transient} ones included. */
  final List<Field> fields = new ArrayList<>();

  /** Those of {@link #fields} that a hook might fail to restore. */
  final List<Field> watched;

  /** The class or superclass whose state cannot be read, if there is one. */
  final @Nullable Class<?> closed;

  /** Whether the state of {@link #closed} is also out of the reach of the JDK's serialisation. */
  final boolean unreachable;

  /** Whether it reads or writes a stream itself. */
  final boolean streams;

  final @Nullable Method writeReplace;
  final @Nullable Method readResolve;

  private Layout(Class<?> type) {
    boolean serializable = Classes.isSerializable(type);
    // A JSON tree's own hook goes through text, which turns a long into an int.
    boolean hooks = serializable && !type.getName().contains(".jackson.databind.node.");
    writeReplace = hooks ? inherited(type, "writeReplace") : null;
    readResolve = serializable ? inherited(type, "readResolve") : null;
    streams = hooks && !type.isRecord() && usesStreams(type);

    Class<?> firstClosed = Classes.isPlatform(type) ? type : null;
    boolean lost = false;
    for (Class<?> c : Classes.lineage(type)) {
      // These two hold only a count of changes and cached views.
      if (c == AbstractList.class || c == AbstractMap.class) {
        continue;
      }
      for (Field field : Classes.fields(c)) {
        if (Classes.isPlatform(c) || !field.trySetAccessible()) {
          firstClosed = firstClosed == null ? c : firstClosed;
          lost |= !Classes.isPlatform(c) ? !isSerial(field) : !Classes.isSerializable(c);
        } else if (isState(type, field)) {
          fields.add(field);
        }
      }
    }
    closed = firstClosed;
    boolean ownHook = writeReplace != null || declaresStreamHook(type) || Classes.isPlatform(type);
    unreachable = closed != null && (!serializable || (lost && !ownHook));
    watched =
        Classes.isHibernateProxy(type) || type.isRecord() || type.isHidden()
            ? List.of()
            : fields.stream().filter(field -> !isTrusted(field.getDeclaringClass())).toList();
  }

  static Layout of(Class<?> type) {
    return LAYOUTS.get(type);
  }

  /** Whether the JDK's serialisation writes this field by default. */
  static boolean isSerial(Field field) {
    return !isTransient(field) && Classes.isSerializable(field.getDeclaringClass());
  }

  static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  static boolean declaresStreamHook(Class<?> type) {
    return Externalizable.class.isAssignableFrom(type)
        || Classes.declares(type, "writeObject", ObjectOutputStream.class)
        || Classes.declares(type, "readObject", ObjectInputStream.class);
  }

  private static boolean usesStreams(Class<?> type) {
    return Classes.lineage(type).stream()
        .filter(Classes::isSerializable)
        .anyMatch(Layout::declaresStreamHook);
  }

  private static boolean isState(Class<?> type, Field field) {
    if (!isTransient(field)) {
      return true;
    }
    String name = field.getName();
    boolean cachedView =
        Map.class.isAssignableFrom(type)
            && !Modifier.isFinal(field.getModifiers())
            && (field.getType() == Set.class || field.getType() == Collection.class)
            && Stream.of("keySet", "values", "entrySet").anyMatch(name::equals);
    // Bytecode enhancement adds fields that tie an entity to its session.
    boolean session = name.startsWith("$$_hibernate_") || name.startsWith("_persistence_");
    boolean trusted = Classes.isSerializable(type) && isTrusted(field.getDeclaringClass());
    return !cachedView && !session && !trusted;
  }

  private static boolean isTrusted(Class<?> type) {
    return TRUSTED.stream().anyMatch(type.getName()::startsWith);
  }

  /** Finds a hook as the JDK does: the nearest one, if this class can see it. */
  private static @Nullable Method inherited(Class<?> type, String name) {
    for (Class<?> c : Classes.lineage(type)) {
      for (Method method : c.getDeclaredMethods()) {
        if (method.getName().equals(name)
            && method.getParameterCount() == 0
            && method.getReturnType() == Object.class) {
          int modifiers = method.getModifiers();
          boolean visible =
              Modifier.isPrivate(modifiers)
                  ? c == type
                  : (modifiers & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
                      || c.getPackageName().equals(type.getPackageName());
          return visible && !Modifier.isStatic(modifiers) ? method : null;
        }
      }
    }
    return null;
  }
}
