package io.tidemark.client.codec;

import java.io.IOException;
import java.util.List;

/**
 * Stores a stand-in for objects that cannot be stored themselves, such as a framework's proxies.
 * Bytes name a surrogate by its class, so a codec takes one of each class. It must be thread-safe.
 */
public interface Surrogate {
  /** Whether it stands in for objects of exactly this class. The answer is remembered. */
  boolean appliesTo(Class<?> type);

  /**
   * What to store in place of {@code value}.
   *
   * @throws UnsupportedValueException if nothing can stand in for this one
   */
  Object replace(Object value) throws IOException;

  /** Makes a new object that behaves like the one that {@code standIn} replaced. */
  Object restore(Object standIn) throws IOException;

  /** The classes of its stand-ins, which an instance may then read before it has written one. */
  default List<Class<?>> standInClasses() {
    return List.of();
  }
}
