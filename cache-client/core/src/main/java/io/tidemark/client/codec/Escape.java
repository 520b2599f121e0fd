package io.tidemark.client.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Marks the place in a JDK stream of an object that is written outside it, in its own form.
 *
 * <p>Until an escape has been read to its end, its stream answers a reference to the object with
 * the escape. So while one is open, new objects go to a stream one level down, which makes an
 * escape of its own for any such reference.
 */
final class Escape implements Serializable {
  private static final long serialVersionUID = 1;

  transient @Nullable Object value;

  Escape(Object value) {
    this.value = value;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    try {
      ((SerialOutput) out).graph.writeEscaped(requireNonNull(value));
    } catch (ReflectiveOperationException e) {
      throw new MalformedException(MalformedException.describe(e));
    }
  }

  private void readObject(ObjectInputStream in) throws IOException {
    try {
      value = ((SerialInput) in).readEscaped();
    } catch (ReflectiveOperationException e) {
      throw new MalformedException(MalformedException.describe(e));
    }
  }
}
