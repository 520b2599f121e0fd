package io.tidemark.client.codec;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a {@link SerialOutput}. It never looks a class up by name. */
final class SerialInput extends ObjectInputStream {
  private final GraphReader graph;

  /** How deep the stream was at its latest object. */
  private long depth;

  private boolean overLimit;

  /** Whether it has met a class whose hook hashes what it reads. */
  private boolean hashes;

  SerialInput(GraphReader graph, byte[] bytes) throws IOException {
    super(new ByteArrayInputStream(bytes));
    this.graph = graph;
    enableResolveObject(true);
    setObjectInputFilter(this::check);
  }

  @Nullable Object readRoot() throws IOException, ClassNotFoundException {
    Object value;
    try {
      value = readObject();
    } catch (InvalidClassException e) {
      throw overLimit ? new MalformedException("it is nested too deeply, or is too large") : e;
    }
    if (value instanceof Escape) {
      throw new MalformedException("an object holds itself through its writeReplace");
    }
    return value;
  }

  @Nullable Object readEscaped() throws IOException, ReflectiveOperationException {
    return graph.readEscaped((int) Math.max(1, depth - 1));
  }

  private ObjectInputFilter.Status check(ObjectInputFilter.FilterInfo next) {
    depth = next.depth();
    overLimit |= !graph.permits(depth, next.arrayLength());
    return overLimit ? ObjectInputFilter.Status.REJECTED : ObjectInputFilter.Status.ALLOWED;
  }

  @Override
  protected void readStreamHeader() {}

  @Override
  protected ObjectStreamClass readClassDescriptor() throws IOException {
    Class<?> type = graph.readClass();
    if (FieldsForm.namesAClass(type)) {
      throw new MalformedException(type.getName() + " is not stored by serialisation");
    }
    hashes |=
        type.getName().equals("java.util.CollSer")
            || Classes.isGuavaCollection(type)
            || ((Set.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
                && type.getNestHost() != Collections.class);
    return ObjectStreamClass.lookupAny(type);
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass descriptor) {
    return descriptor.forClass();
  }

  @Override
  protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
    throw new MalformedException("a proxy class is named by its interfaces");
  }

  @Override
  protected @Nullable Object resolveObject(@Nullable Object object) throws IOException {
    Object value = object instanceof Escape escape ? escape.value : object;
    if (hashes) {
      graph.tables.chargeUnlessCyclic(value);
    }
    if (value == object) {
      graph.tables.checkLater(value, 0);
    }
    return value;
  }
}
