package io.tidemark.client.codec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import org.jspecify.annotations.Nullable;

/** A JDK stream that names no class, and holds only the objects that need it. */
final class SerialOutput extends ObjectOutputStream {
  final GraphWriter graph;

  private final ByteArrayOutputStream bytes;
  private @Nullable Object root;

  SerialOutput(GraphWriter graph) throws IOException {
    this(graph, new ByteArrayOutputStream());
  }

  private SerialOutput(GraphWriter graph, ByteArrayOutputStream bytes) throws IOException {
    super(bytes);
    this.graph = graph;
    this.bytes = bytes;
    enableReplaceObject(true);
  }

  void writeRoot(Object value) throws IOException {
    root = value;
    try {
      writeObject(value);
    } catch (Refusal refusal) {
      throw refusal.under(".(" + value.getClass().getSimpleName() + ')');
    }
  }

  byte[] finish() throws IOException {
    flush();
    return bytes.toByteArray();
  }

  @Override
  protected void writeStreamHeader() {}

  @Override
  protected void writeClassDescriptor(ObjectStreamClass descriptor) throws IOException {
    graph.writeClass(descriptor.forClass());
  }

  @Override
  protected @Nullable Object replaceObject(@Nullable Object value) {
    return value == null || value instanceof String || value == root || graph.claim(value, this)
        ? value
        : new Escape(value);
  }
}
