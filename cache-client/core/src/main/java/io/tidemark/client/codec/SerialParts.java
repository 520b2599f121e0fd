package io.tidemark.client.codec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One object as the JDK's serialisation sees it: its own bytes, and the objects that it holds. This
 * looks inside a closed class, such as a wrapper, without calling any method of what it wraps.
 */
final class SerialParts extends ObjectOutputStream {
  final List<Object> held = new ArrayList<>();

  private final ByteArrayOutputStream bytes;
  private boolean started;

  private SerialParts(ByteArrayOutputStream bytes) throws IOException {
    super(bytes);
    this.bytes = bytes;
    enableReplaceObject(true);
  }

  /** Null if the object cannot be serialised. */
  static @Nullable SerialParts of(Object object) {
    try (SerialParts parts = new SerialParts(new ByteArrayOutputStream())) {
      parts.writeObject(object);
      return parts;
    } catch (IOException | RuntimeException e) {
      return null;
    }
  }

  byte[] ownBytes() {
    return bytes.toByteArray();
  }

  @Override
  protected @Nullable Object replaceObject(@Nullable Object object) {
    if (!started || object == null || object instanceof String) {
      started = true;
      return object;
    }
    held.add(object);
    return String.valueOf(held.size());
  }
}
