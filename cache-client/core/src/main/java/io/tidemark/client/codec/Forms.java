package io.tidemark.client.codec;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Chooses how each class is stored. */
final class Forms {
  private static final String RESOURCE =
      "is a live resource. Cache the data that it gives, and keep it out of the value";
  private static final String LAMBDA =
      "is a lambda that other instances cannot find. Keep it in a static final field of the class"
          + " that uses it, or make it Serializable, an enum or a named class";
  private static final String CLOSED =
      "has state in %s that can be neither read nor serialised. Hold that data in a class of your"
          + " own, or open the package if it is in a module of yours";

  private final List<Surrogate> surrogates;
  private final Map<Class<?>, Kind> kinds = new ConcurrentHashMap<>();

  Forms(List<Surrogate> surrogates) {
    this.surrogates = List.copyOf(surrogates);
  }

  Kind of(Class<?> type) {
    Kind kind = kinds.get(type);
    if (kind == null) {
      // Not computeIfAbsent: choosing runs other people's code, which may use this codec.
      kind = choose(type);
      kinds.put(type, kind);
    }
    return kind;
  }

  Surrogate surrogate(Class<?> type) throws MalformedException {
    for (Surrogate surrogate : surrogates) {
      if (surrogate.getClass() == type) {
        return surrogate;
      }
    }
    throw new MalformedException(type.getName() + " is not a surrogate");
  }

  private Kind choose(Class<?> type) {
    Kind builtin = Builtins.of(type);
    if (builtin != null) {
      return builtin;
    }
    if (Enum.class.isAssignableFrom(type) && type != Enum.class) {
      Class<?> declaring = type.isEnum() ? type : type.getSuperclass();
      return new Kind(declaring, Tag.OBJECT, new EnumForm(declaring));
    }
    for (Surrogate surrogate : surrogates) {
      if (surrogate.appliesTo(type)) {
        Kind kind = new Kind(type, Tag.SURROGATE, null);
        kind.surrogate = surrogate;
        return kind;
      }
    }
    if (Classes.isResource(type)) {
      return refused(type, RESOURCE);
    }
    if (type.isHidden()) {
      return Classes.isSerializable(type)
          ? new Kind(type, Tag.SERIAL, null)
          : refused(type, LAMBDA);
    }
    return Proxy.isProxyClass(type)
        ? new Kind(type, Tag.OBJECT, new ProxyForm(type))
        : byLayout(type, Layout.of(type));
  }

  private static Kind byLayout(Class<?> type, Layout layout) {
    if (layout.unreachable && layout.closed != null) {
      return refused(type, CLOSED.formatted(layout.closed.getName()));
    }
    boolean replaces = isOpen(layout.writeReplace);
    boolean serial =
        layout.closed != null
            || layout.streams
            || (layout.writeReplace != null && !replaces)
            || (layout.readResolve != null && !isOpen(layout.readResolve));
    Kind kind =
        serial
            ? new Kind(type, Tag.SERIAL, null)
            : new Kind(
                type, Tag.OBJECT, type.isRecord() ? new RecordForm(type) : new FieldsForm(type));
    kind.writeReplace = replaces ? layout.writeReplace : null;
    kind.watched =
        (serial || replaces || layout.readResolve != null)
            && (!layout.watched.isEmpty() || HashTables.canCheck(type));
    // The JDK runs the constructor of a superclass that is not Serializable.
    kind.serialIfNeeded =
        Classes.isSerializable(type)
            && layout.fields.stream().anyMatch(f -> !Classes.isSerializable(f.getDeclaringClass()));
    kind.mayBeConstant = !Classes.isPlatform(type) && !Classes.isHibernateProxy(type);
    return kind;
  }

  private static boolean isOpen(@Nullable Method hook) {
    return hook != null && !Classes.isPlatform(hook.getDeclaringClass()) && hook.trySetAccessible();
  }

  private static Kind refused(Class<?> type, String reason) {
    Kind kind = new Kind(type, Tag.NAMED, null);
    kind.refusal = reason;
    return kind;
  }
}
