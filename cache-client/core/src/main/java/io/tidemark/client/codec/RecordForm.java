package io.tidemark.client.codec;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** A record is its fields, in order. Only its canonical constructor can set them. */
final class RecordForm implements Form {
  private final Field[] fields;
  private final Constructor<?> constructor;
  private final @Nullable Method readResolve;

  RecordForm(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] parameters = new Class<?>[components.length];
    fields = new Field[components.length];
    try {
      for (int i = 0; i < components.length; i++) {
        parameters[i] = components[i].getType();
        fields[i] = type.getDeclaredField(components[i].getName());
        fields[i].setAccessible(true);
      }
      constructor = type.getDeclaredConstructor(parameters);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    constructor.setAccessible(true);
    readResolve = Layout.of(type).readResolve;
  }

  @Override
  public void write(GraphWriter graph, Object value)
      throws IOException, ReflectiveOperationException {
    for (Field field : fields) {
      try {
        graph.write(field.get(value));
      } catch (Refusal refusal) {
        throw refusal.under('.' + field.getName());
      }
    }
  }

  @Override
  public @Nullable Object read(GraphReader graph, int handle)
      throws IOException, ReflectiveOperationException {
    @Nullable Object[] arguments = new Object[fields.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = graph.read();
    }
    Object record = constructor.newInstance(arguments);
    if (graph.trial != null) {
      for (int i = 0; i < arguments.length; i++) {
        Object kept = fields[i].get(record);
        if (fields[i].getType().isPrimitive() ? !kept.equals(arguments[i]) : kept != arguments[i]) {
          graph.trial.changed(fields[i], arguments[i], kept);
          graph.tables.checkLater(kept, 0);
        }
      }
    }
    return readResolve == null ? record : readResolve.invoke(record);
  }
}
