package io.tidemark.client.codec;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's common classes, which have a tag and a form of their own. A tag is a position in this
 * table, so any change to the table but an addition at its end needs a new {@link
 * Envelope#VERSION}.
 */
final class Builtins {
  interface Writer<T> {
    void write(GraphWriter graph, T value) throws IOException, ReflectiveOperationException;
  }

  interface Reader {
    Object read(GraphReader graph, int handle) throws IOException, ReflectiveOperationException;
  }

  interface LeafWriter<T> {
    void write(Output out, T value) throws IOException;
  }

  interface LeafReader {
    Object read(Input in) throws IOException;
  }

  private record Builtin<T>(Writer<T> writer, Reader reader, boolean isLeaf) implements Form {
    @Override
    @SuppressWarnings("unchecked")
    public void write(GraphWriter graph, Object value)
        throws IOException, ReflectiveOperationException {
      writer.write(graph, (T) value);
    }

    @Override
    public Object read(GraphReader graph, int handle)
        throws IOException, ReflectiveOperationException {
      return reader.read(graph, handle);
    }
  }

  private record Leaf<T>(LeafWriter<T> writer, LeafReader reader) implements Form {
    @Override
    @SuppressWarnings("unchecked")
    public void write(GraphWriter graph, Object value) throws IOException {
      writer.write(graph.out, (T) value);
    }

    @Override
    public Object read(GraphReader graph, int handle) throws IOException {
      return reader.read(graph.in);
    }

    @Override
    public boolean isLeaf() {
      return true;
    }
  }

  private static final Builtins TABLE = new Builtins();

  private final List<Kind> byTag = new ArrayList<>();
  private final Map<Class<?>, Kind> byClass = new HashMap<>();

  private Builtins() {
    add(
        Class.class,
        new Builtin<Class<?>>(GraphWriter::writeClass, (graph, handle) -> graph.readClass(), true));
    ValueForms.addTo(this);
    ArrayForms.addTo(this);
    CollectionForms.addTo(this);
  }

  static @Nullable Kind of(Class<?> type) {
    boolean objects = type.isArray() && !type.getComponentType().isPrimitive();
    return TABLE.byClass.get(objects ? Object[].class : type);
  }

  static Kind withTag(int tag) throws MalformedException {
    int index = tag - Tag.FIRST_BUILTIN;
    if (index < 0 || index >= TABLE.byTag.size()) {
      throw new MalformedException("a tag is unknown");
    }
    return TABLE.byTag.get(index);
  }

  <T> Kind leaf(Class<? extends T> type, LeafWriter<T> writer, LeafReader reader) {
    return add(type, new Leaf<>(writer, reader));
  }

  <T> Kind object(Class<?> type, Writer<T> writer, Reader reader) {
    return add(type, new Builtin<>(writer, reader, false));
  }

  /** Gives another class the same tag and form. */
  void alias(Class<?> type, Kind kind) {
    byClass.put(type, kind);
  }

  private Kind add(Class<?> type, Form form) {
    Kind kind = new Kind(type, Tag.FIRST_BUILTIN + byTag.size(), form);
    byTag.add(kind);
    byClass.put(type, kind);
    return kind;
  }
}
