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

  /** Whether it carries the tag that is invalidated with every other. */
  transient volatile boolean diesWithAnyTag;

  /** Set if callers get copies, and then none of them has {@link #value}. */
  final transient @Nullable Frozen frozen;

  /** The log's version for as long as this put is the only change since its write began. */
  transient volatile long logVersion = UNKNOWN;

  /** Set if it is not cached, and so is not for those who waited either. */
  transient volatile @Nullable Object onlyFor;

  Stored(@Nullable Object value, ValueTypes.@Nullable Known declared, boolean untagged) {
    this(value, declared, untagged, null);
  }

  Stored(
      @Nullable Object value,
      ValueTypes.@Nullable Known declared,
      boolean untagged,
      @Nullable Frozen frozen) {
    this.frozen = frozen;
    this.value = value;
    this.declared = declared;
    this.untagged = untagged;
  }

  /** The value, for a caller to keep. */
  @Nullable Object handOut() {
    return frozen == null ? value : frozen.thaw();
  }
}
