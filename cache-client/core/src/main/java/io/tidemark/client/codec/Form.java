package io.tidemark.client.codec;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How the content of one class's objects is written and read. */
interface Form {
  void write(GraphWriter graph, Object value) throws IOException, ReflectiveOperationException;

  /**
   * A form that can make its object before it has read the content passes it to {@link
   * GraphReader#publish} with {@code handle}, so that the content can refer back to it.
   */
  @Nullable Object read(GraphReader graph, int handle)
      throws IOException, ReflectiveOperationException;

  /** A leaf is immutable and holds no other object, so it is written again wherever it is met. */
  default boolean isLeaf() {
    return false;
  }
}
