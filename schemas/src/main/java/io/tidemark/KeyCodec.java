package io.tidemark;

/**
 * Writes a cache key as the text that events name it by. Keys must have equal text exactly when
 * they are equal, and readers and writers must use the same codec.
 */
@FunctionalInterface
public interface KeyCodec<K> {
  String toText(K key);

  /**
   * The codec for strings (as they are), integers (decimal), UUIDs (lower case, with hyphens) and
   * enums (the constant's name).
   *
   * @throws IllegalArgumentException for any other type
   */
  static <K> KeyCodec<K> standard(Class<? extends K> type) {
    if (Enum.class.isAssignableFrom(type)) {
      return key -> ((Enum<?>) key).name();
    }
    if (StandardKeys.PRINTABLE.contains(type)) {
      return Object::toString;
    }
    throw new IllegalArgumentException(
        "a key of type %s needs a KeyCodec; strings, integers, UUIDs and enums work without one"
            .formatted(type.getName()));
  }
}
