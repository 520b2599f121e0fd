package io.tidemark.spring;

import org.jspecify.annotations.Nullable;

/** What a cache holds for a key. Only the value is state. */
final class Stored {
  private static final long UNKNOWN = -1;

  final @Nullable Object value;

  /** The type that its method declares, if one does. */
  final transient ValueTypes.@Nullable Known declared;

  /** Whether it was put by a writer who named no tags. See {@link Reader}. */
  final transient boolean untagged;

  /** The log's version when this instance had published the put. */
  transient volatile long logVersion = UNKNOWN;

  Stored(@Nullable Object value, ValueTypes.@Nullable Known declared, boolean untagged) {
    this.value = value;
    this.declared = declared;
    this.untagged = untagged;
  }
}
