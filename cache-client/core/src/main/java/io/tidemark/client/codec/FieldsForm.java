package io.tidemark.client.codec;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objenesis.ObjenesisStd;
import org.objenesis.instantiator.ObjectInstantiator;

/** A plain object is its fields and those of its superclasses. No constructor runs. */
final class FieldsForm implements Form {
  private static final Pattern LOCK = Pattern.compile("(?i).*(lock|mutex|monitor).*");
  private static final String PROTOBUF = "com.google.protobuf.GeneratedMessageLite$SerializedForm";

  private final Field[] fields;
  private final ObjectInstantiator<?> instantiator;
  private final @Nullable Method readResolve;
  private final @Nullable Field className;

  /** Whether it is the serial form of one of Guava's sets or maps, which hashes an array. */
  private final boolean hashes;

  /** A field that may memoise {@code hashCode}, and whether a trial has shown that it does. */
  private final @Nullable Field hash;

  private volatile boolean memoised;

  FieldsForm(Class<?> type) {
    Layout layout = Layout.of(type);
    readResolve = layout.readResolve;
    // Simple fields come first, so that an id is in place before a cycle leads back to its owner.
    fields =
        layout.fields.stream()
            .filter(field -> readResolve == null || !Layout.isTransient(field))
            .sorted(Comparator.comparing(field -> !isSimple(field.getType())))
            .toArray(Field[]::new);
    instantiator = new ObjenesisStd(false).getInstantiatorOf(type);
    className =
        layout.fields.stream()
            .filter(field -> namesAClass(type) && field.getName().equals("messageClassName"))
            .findAny()
            .orElse(null);
    hash = layout.fields.stream().filter(FieldsForm::mayMemoiseHash).findFirst().orElse(null);
    hashes = Classes.isGuavaCollection(type) && type.getName().matches(".*([sS]et|Map).*");
  }

  /** Whether its {@code readResolve} would load whichever class a string in it names. */
  static boolean namesAClass(Class<?> type) {
    return type.getName().equals(PROTOBUF);
  }

  static boolean mayMemoiseHash(Field field) {
    return (field.getType() == int.class || field.getType() == Integer.class)
        && !Modifier.isFinal(field.getModifiers())
        && field.getName().matches("(?i).*hash(code)?(cache)?");
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void write(GraphWriter graph, Object value)
      throws IOException, ReflectiveOperationException {
    for (Field field : fields) {
      Object content = field.get(value);
      try {
        if (field == hash && isMemo(field, value)) {
          graph.write(unset(field));
        } else if (content != null
            && content.getClass() == Object.class
            && LOCK.matcher(field.getName()).matches()) {
          graph.writeLock(content);
        } else {
          graph.write(content);
        }
      } catch (Refusal refusal) {
        throw refusal.under('.' + field.getName());
      }
    }
  }

  @Override
  public @Nullable Object read(GraphReader graph, int handle)
      throws IOException, ReflectiveOperationException {
    Object object = instantiator.newInstance();
    if (readResolve == null) {
      graph.publish(handle, object);
    } else {
      graph.publishUnresolved(handle, object);
    }
    for (Field field : fields) {
      Object content = graph.readOrPending();
      if (content instanceof Pending pending) {
        pending.assignTo(object, field);
      } else {
        field.set(object, content);
      }
    }
    return readResolve == null ? object : resolve(graph, object, readResolve);
  }

  private @Nullable Object resolve(GraphReader graph, Object object, Method hook)
      throws IOException, ReflectiveOperationException {
    if (className != null && !graph.classes.hasName((String) className.get(object))) {
      throw new MalformedException("a protobuf message is of a class that is not allowed");
    }
    int count = 0;
    if (hashes) {
      for (Field field : fields) {
        if (!field.getName().equals("values") && field.get(object) instanceof Object[] keys) {
          graph.tables.charge(keys, 1);
          count = keys.length;
        }
      }
    }
    Object resolved = hook.invoke(object);
    graph.tables.checkLater(resolved, count);
    return resolved;
  }

  /**
   * A memoised hash may rest on an enum's or a class's, which differs in every process, so it is
   * left for the reader to compute again. The field is one if {@code hashCode} fills it in.
   */
  private boolean isMemo(Field field, Object value) throws ReflectiveOperationException {
    if (!memoised && !Objects.equals(field.get(value), unset(field))) {
      Object twin = instantiator.newInstance();
      for (Field other : fields) {
        other.set(twin, other.get(value));
      }
      field.set(twin, unset(field));
      try {
        memoised =
            field.get(value).equals(twin.hashCode()) && field.get(value).equals(field.get(twin));
      } catch (RuntimeException notAMemo) {
        return false;
      }
    }
    return memoised;
  }

  private static @Nullable Object unset(Field field) {
    return field.getType() == int.class ? Integer.valueOf(0) : null;
  }

  private static boolean isSimple(Class<?> type) {
    Kind builtin = Builtins.of(type);
    return type.isPrimitive()
        || type.isEnum()
        || type == String.class
        || (builtin != null && builtin.leaf);
  }
}
