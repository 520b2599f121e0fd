package io.tidemark.client.codec;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** What has been decided, once, about the objects of one class. */
final class Kind {
  final Class<?> type;

  /** One of {@link Tag}. With {@link Tag#NAMED}, only a constant can be written. */
  final int tag;

  /** Null unless the tag is {@link Tag#OBJECT} or a builtin's. */
  final @Nullable Form form;

  final boolean leaf;

  @Nullable Surrogate surrogate;
  @Nullable Method writeReplace;

  /** Why an object that is not a constant is refused, and what to do. */
  String refusal = "";

  /** Whether hooks rebuild its objects, so that each copy is compared with its original. */
  boolean watched;

  /** Whether the JDK's serialisation may bring back an object that its form cannot. */
  boolean serialIfNeeded;

  /** Whether an object may be one of the class's {@link Constants}. */
  boolean mayBeConstant;

  Kind(Class<?> type, int tag, @Nullable Form form) {
    this.type = type;
    this.tag = tag;
    this.form = form;
    this.leaf = form != null && form.isLeaf();
  }
}
